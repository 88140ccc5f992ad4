#pragma once

#include <string>
#include <vector>

#include "base/setting.hpp"

namespace tidemark::odcs {

/// An Open Data Contract Standard 3 contract. Each member throws UsageError, with the line.
class Contract {
 public:
  [[nodiscard]] static bool is_one(const Node& document) { return document["kind"] == "DataContract"; }
  Contract(Node document, std::string path);

  [[nodiscard]] Setting root() const { return {document_, path_, "the contract"}; }
  [[nodiscard]] std::string name() const;
  /// Empty if it names none.
  [[nodiscard]] std::string owner() const;
  /// Those of its schema, which are its tables.
  [[nodiscard]] std::vector<Setting> objects() const { return listed(root()["schema"]); }
  /// The path or URL of its one server that can be read. Empty if there is none, or if there are several.
  [[nodiscard]] std::string place() const;

  /// The items of a list of mappings, which may be left out.
  [[nodiscard]] static std::vector<Setting> listed(const Setting& list);

 private:
  Node document_;
  std::string path_;
};

/// What an object or a property is called in the data.
[[nodiscard]] std::string physical_name(const Setting& element);

/// Whether a reference may mean it by that word.
[[nodiscard]] bool is_called(const Setting& element, const std::string& word);

}  // namespace tidemark::odcs
