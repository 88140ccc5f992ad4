#include "config/dqdl/token_reader.hpp"

namespace tidemark::dqdl {

const Token& TokenReader::next() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++at_;
  return token;
}

bool TokenReader::take(std::string_view word) {
  if (!peek().is(word)) return false;
  next();
  return true;
}

void TokenReader::expect(std::string_view word) {
  if (!take(word)) throw unexpected(excerpt(word));
}

UsageError TokenReader::unexpected(const std::string& wanted) const {
  const Token& found = peek();
  return found.place.mistake("expected " + wanted + ", but found " +
                             (found.kind == Token::Kind::end ? "the end" : excerpt(trim(found.written))));
}

Names TokenReader::constant() {
  const Token& token = next();
  const auto found = constants_.find(token.text);
  if (found != constants_.end()) return found->second;
  Names known;
  for (const auto& [name, values] : constants_) known.push_back(name);
  throw token.place.mistake("there is no constant " + excerpt(token.text),
                            known.empty() ? "define it above Rules" : suggest(token.text, known));
}

std::string TokenReader::string() {
  if (peek().kind == Token::Kind::string) return next().text;
  if (peek().kind != Token::Kind::constant) throw unexpected("a \"string\"");
  const Place place = peek().place;
  const Names values = constant();
  if (values.size() != 1) throw place.mistake("this constant is a list, and one string is needed");
  return values[0];
}

std::string TokenReader::text_from(std::size_t position) const {
  std::string text;
  for (; position < at_; ++position) text += tokens_[position].written;
  Names lines = split(text, '\n');
  for (std::string& line : lines) line = trim(line);
  return join(lines, " ");
}

}  // namespace tidemark::dqdl
