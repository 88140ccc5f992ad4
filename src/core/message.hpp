#pragma once

#include <optional>
#include <string>

namespace tidemark {

/// Words for people. Those that quote cells are kept apart, so that a check without examples can leave them out.
class Message {
 public:
  Message() = default;
  // Implicit, since most messages quote nothing.
  Message(std::string words) : text_{std::move(words)} {}
  Message(const char* words) : text_{words} {}
  /// `words` quote cells, and `otherwise` stands in for them where that is not allowed.
  [[nodiscard]] static Message quoting(std::string words, std::string otherwise);

  Message& operator+=(const Message& more);
  /// Adds `more` as a further clause, unless either is empty.
  void add_clause(const Message& more);

  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The one way in which cells leave a message.
  void drop_cells();

 private:
  std::string text_;
  std::optional<std::string> without_cells_;
};

[[nodiscard]] inline Message operator+(Message first, const Message& second) { return first += second; }

}  // namespace tidemark
