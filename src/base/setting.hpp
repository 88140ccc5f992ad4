#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/node.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

/// A value that the user wrote, with its name and place. Each reading of it gives a sound value or throws a
/// UsageError that points there. It is a view: the node must outlive it.
class Setting {
 public:
  Setting(const Node& node, std::string file, std::string name)
      : node_{&node}, where_{std::move(file), node.line()}, name_{std::move(name)} {}

  /// A key of this mapping. An absent one reads as null, at the mapping's line.
  [[nodiscard]] Setting operator[](std::string_view key) const;
  /// Another node, such as one parsed from this one's text, at this place.
  [[nodiscard]] Setting with(const Node& node) const;
  /// Whether the key was written, even as null.
  [[nodiscard]] bool given() const { return given_; }
  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Requires a mapping that has no other keys than these.
  void allow_only(const Names& keys) const;
  [[noreturn]] void fail(const std::string& problem, const std::string& hint = {}) const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string choice(const Names& words) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_in(double least, double most) const;
  [[nodiscard]] std::size_t count(std::size_t least = 0, std::size_t most = 1'000'000'000) const;
  [[nodiscard]] Duration duration() const;
  /// A duration that time can be cut into.
  [[nodiscard]] Duration period() const;
  /// The items of a list; a single value is a list of one, and an absent key a list of none.
  [[nodiscard]] std::vector<Setting> items() const;
  [[nodiscard]] Names texts() const;
  [[nodiscard]] Tags tags() const;

 private:
  const Node* node_;
  Location where_;
  std::string name_;
  bool given_ = true;
};

}  // namespace tidemark
