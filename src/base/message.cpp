#include "base/message.hpp"

#include <utility>

namespace tidemark {

Message Message::naming(std::string words, std::string otherwise) {
  Message message{std::move(words)};
  message.bare_ = std::move(otherwise);
  return message;
}

Message Message::quoting(std::string words, std::string otherwise) {
  Message message = naming(std::move(words), std::move(otherwise));
  message.kept_ = message.bare_;
  return message;
}

Message& Message::operator+=(const Message& more) {
  if (kept_ || more.kept_) kept_ = kept() + more.kept();
  if (bare_ || more.bare_) bare_ = bare() + more.bare();
  text_ += more.text_;
  return *this;
}

void Message::add_clause(const Message& more) {
  Message separator;
  const auto between = [](const std::string& a, const std::string& b) { return a.empty() || b.empty() ? "" : "; "; };
  separator.text_ = between(text_, more.text_);
  if (kept_ || more.kept_) separator.kept_ = between(kept(), more.kept());
  if (bare_ || more.bare_) separator.bare_ = between(bare(), more.bare());
  *this += separator + more;
}

void Message::drop_cells() { *this = Message{bare()}; }

}  // namespace tidemark
