#pragma once

#include <optional>
#include <string>

namespace tidemark {

/// Words for people. Those that quote cells are kept apart, since a terminal may show what a repository must not hold.
class Message {
 public:
  Message() = default;
  // Implicit, since most messages quote nothing.
  Message(std::string words) : text_{std::move(words)} {}
  Message(const char* words) : text_{words} {}
  /// `words` quote cells that are only for whoever runs the command. Elsewhere `otherwise` stands in for them.
  [[nodiscard]] static Message quoting(std::string words, std::string otherwise);
  /// The same for cells that identify nobody, and so may be stored and sent.
  [[nodiscard]] static Message naming(std::string words, std::string otherwise);

  Message& operator+=(const Message& more);
  /// Adds `more` as a further clause, unless either is empty.
  void add_clause(const Message& more);

  [[nodiscard]] bool empty() const { return text_.empty(); }
  /// For whoever runs the command.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// For a repository or a webhook.
  [[nodiscard]] const std::string& kept() const { return kept_ ? *kept_ : text_; }
  /// For a check without examples, which quotes no cell anywhere.
  void drop_cells();

  bool operator==(const Message&) const = default;

 private:
  [[nodiscard]] const std::string& bare() const { return bare_ ? *bare_ : text_; }

  std::string text_;
  std::optional<std::string> kept_;
  std::optional<std::string> bare_;
};

[[nodiscard]] inline Message operator+(Message first, const Message& second) { return first += second; }

}  // namespace tidemark
