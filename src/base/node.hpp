#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace tidemark {

/// A JSON or YAML value that remembers its line. It keeps the parsers' heavy headers out of every other file.
/// Reading a node as what it is not throws Error.
class Node {
 public:
  using List = std::vector<Node>;
  using Map = std::vector<std::pair<std::string, Node>>;  // In the order written.

  // Implicit, so that a document can be written as nested braces.
  Node();
  Node(bool flag);
  Node(double number);
  template <std::integral Whole>
  Node(Whole number) : Node{static_cast<double>(number)} {}
  Node(std::string text);
  Node(const char* text);
  Node(List items);
  Node(Map entries);
  // Out of line: inlining a recursive variant's members makes every file that uses one slow to compile.
  Node(const Node& other);
  Node(Node&& other) noexcept;
  Node& operator=(const Node& other);
  Node& operator=(Node&& other) noexcept;
  ~Node();

  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
  [[nodiscard]] bool is_flag() const { return std::holds_alternative<bool>(value_); }
  [[nodiscard]] bool is_number() const { return std::holds_alternative<double>(value_); }
  [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(value_); }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<List>(value_); }
  [[nodiscard]] bool is_map() const { return std::holds_alternative<Map>(value_); }

  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const { return is_number() ? number() : fallback; }
  [[nodiscard]] const std::string& text() const;
  /// Null reads as empty, so that an absent list or mapping needs no test of its own.
  [[nodiscard]] const List& list() const;
  [[nodiscard]] const Map& map() const;

  /// Null for an absent key, and on anything but a mapping.
  [[nodiscard]] const Node& operator[](std::string_view key) const;
  [[nodiscard]] const Node* find(std::string_view key) const;
  /// The value of `key`, added as null if absent. A null node becomes a mapping.
  Node& entry(std::string_view key);
  void erase(std::string_view key);
  /// A null node becomes a list.
  List& items();
  void push(Node item) { items().push_back(std::move(item)); }

  [[nodiscard]] int line() const { return line_; }
  void set_line(int line) { line_ = line; }

  /// Ignores lines and the order of keys; NaN equals NaN.
  [[nodiscard]] bool operator==(const Node& other) const;

 private:
  std::variant<std::monostate, bool, double, std::string, List, Map> value_;
  int line_ = 0;
};

}  // namespace tidemark
