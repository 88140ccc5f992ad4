#pragma once

#include <set>

#include "base/node.hpp"
#include "base/text.hpp"

namespace tidemark {

/// Everything that a command may read, tonight or on another night. No report may be written there.
/// It also goes by what a suite's file says before that is loaded, since a suite with a mistake gets a report too.
class Inputs {
 public:
  /// Takes an operand or a flag's value. A suite, pattern or template brings the files that it names.
  void add_argument(const std::string& word);
  /// For a word that is known to name data, such as a folder.
  void add_data(const std::string& path) { add_name(path, "", Naming::many_files); }

  [[nodiscard]] bool includes(const std::string& path) const;

 private:
  /// What a text may stand for. Only under some keys is `*` a wildcard.
  enum class Naming { no_file, one_file, many_files };
  [[nodiscard]] static Naming naming_under(const std::string& key);

  void add_name(const std::string& name, const std::string& folder, Naming naming);
  void add_text(const std::string& text, const std::string& folder, Naming naming);
  void add_node(const Node& node, const std::string& folder, Naming naming);
  void add_unparsed(const std::string& path);
  void add_document(const std::string& path);
  void add_template(const std::string& path);

  std::set<std::string> files_;  // Canonical.
  Names globs_;                  // Absolute.
};

}  // namespace tidemark
