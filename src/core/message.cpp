#include "core/message.hpp"

#include <utility>

namespace tidemark {

Message Message::quoting(std::string words, std::string otherwise) {
  Message message{std::move(words)};
  message.without_cells_ = std::move(otherwise);
  return message;
}

Message& Message::operator+=(const Message& more) {
  if (without_cells_ || more.without_cells_)
    without_cells_ = without_cells_.value_or(text_) + more.without_cells_.value_or(more.text_);
  text_ += more.text_;
  return *this;
}

void Message::add_clause(const Message& more) {
  if (!empty() && !more.empty()) *this += "; ";
  *this += more;
}

void Message::drop_cells() {
  if (without_cells_) text_ = *std::exchange(without_cells_, std::nullopt);
}

}  // namespace tidemark
