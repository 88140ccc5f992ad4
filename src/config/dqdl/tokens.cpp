#include "config/dqdl/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace tidemark::dqdl {
namespace {

bool is_in_word(char c) { return is_word(c) || c == '.'; }

std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
}

std::size_t string_length(std::string_view text, const Place& place) {
  for (std::size_t end = 1; end < text.size(); ++end) {
    if (text[end] == '"') return end + 1;
    if (text[end] == '\\') ++end;
  }
  throw place.mistake("this string does not end", "close it with \"");
}

Token token_at(std::string_view text, const Place& place) {
  using enum Token::Kind;
  const auto token = [&](Token::Kind kind, std::size_t length, std::size_t marks_before = 0, std::size_t marks = 0) {
    return Token{kind, std::string{text.substr(marks_before, length - marks)}, std::string{text.substr(0, length)},
                 place};
  };
  if (text[0] == '"') return token(string, string_length(text, place), 1, 2);
  if (text[0] == '$') return token(constant, 1 + word_length(text.substr(1)), 1, 1);
  if (is_in_word(text[0])) return token(word, word_length(text));
  if (text.starts_with("<=") || text.starts_with(">=") || text.starts_with("!=")) return token(symbol, 2);
  if (contains("=<>[](){},:+-*/", text.substr(0, 1))) return token(symbol, 1);
  std::size_t length = 1;
  while (length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) ++length;
  throw place.mistake("unexpected " + excerpt(text.substr(0, length)),
                      "names and texts stand in plain \"double quotes\"");
}

void move_past(std::string_view text, Place& place) {
  const std::size_t last_break = text.rfind('\n');
  place.where.line += static_cast<int>(std::ranges::count(text, '\n'));
  if (last_break != std::string_view::npos) place.column = 1;
  place.column += static_cast<int>(code_points(text.substr(last_break + 1)));
}

}  // namespace

UsageError Place::mistake(const std::string& problem, const std::string& hint) const {
  return {where, fmt::format("{} (column {})", problem, column), hint};
}

std::vector<Token> tokens_of(std::string_view text, const Location& start) {
  if (!is_utf8(text) || text.find('\0') != std::string_view::npos)
    throw UsageError{{start.file}, "this is not UTF-8 text", "save it as UTF-8"};
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string plain = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  std::vector<Token> tokens;
  Place place{start};
  bool is_parted = false;
  for (std::string_view rest = plain; !rest.empty();) {
    std::size_t length = rest[0] == '#'               ? rest.find('\n')
                         : rest.starts_with("\u00A0") ? 2
                                                      : rest.find_first_not_of(" \t\n");
    const bool is_blank = length > 0;
    if (!is_blank) {
      Token& token = tokens.emplace_back(token_at(rest, place));
      length = token.written.size();
      if (is_parted) token.written.insert(0, " ");
    }
    is_parted = is_blank;
    move_past(rest.substr(0, length), place);
    rest.remove_prefix(std::min(length, rest.size()));
  }
  tokens.push_back({.place = place});
  return tokens;
}

}  // namespace tidemark::dqdl
