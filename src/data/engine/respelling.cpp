#include "data/engine/respelling.hpp"

#include <algorithm>

#include "data/engine/sql_tokens.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

/// It is read as a dollar quote, so that all within is one token.
constexpr std::string_view k_written_mark = "$tidemark$";

std::string escaped_with_backslashes(std::string_view text, char quote) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || c == quote || c == '\n' || c == '\r') escaped += '\\';
    escaped += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return quote + escaped + quote;
}

std::string respelt_token(const std::string& token, const Spelling& spelling) {
  if (token.starts_with(k_written_mark))
    return token.substr(k_written_mark.size(), token.size() - 2 * k_written_mark.size());
  if (token[0] == '\'' && spelling.has_backslash_escapes)
    return escaped_with_backslashes(replace_all(token.substr(1, token.size() - 2), "''", "'"), '\'');
  if (token[0] != '"' || spelling.quote == '"') return token;
  std::string name = name_in(token);
  // Not every such engine takes a colon in a name.
  if (name.starts_with("tidemark:")) std::ranges::replace(name, ':', '_');
  const std::string quote(1, spelling.quote);
  return quote + replace_all(name, quote, quote + quote) + quote;
}

}  // namespace

std::string as_written(const std::string& sql, const Dialect& dialect) {
  if (!dialect.spelling) return sql;
  if (contains(sql, k_written_mark)) throw Error{{}, "SQL cannot have " + std::string{k_written_mark} + " in it"};
  // The blank ends any word before it.
  return " " + std::string{k_written_mark} + sql + std::string{k_written_mark};
}

std::string respelt(const std::string& sql, const Dialect& dialect) {
  if (!dialect.spelling) return sql;
  const auto& words = dialect.spelling->words;
  std::string own;
  std::size_t done = 0;
  std::size_t at = 0;
  for (const std::string& token : sql_tokens(sql)) {
    const std::string_view rest = std::string_view{sql}.substr(std::exchange(at, at + token.size()));
    if (at <= done) continue;
    const auto word = std::ranges::find_if(words, [&](const auto& pair) {
      const std::string_view ours = pair.first;
      return rest.starts_with(ours) && (rest.size() == ours.size() || !is_word(rest[ours.size()]));
    });
    if (word != words.end()) done = at - token.size() + std::string_view{word->first}.size();
    own += word != words.end() ? word->second : respelt_token(token, *dialect.spelling);
  }
  return own;
}

}  // namespace tidemark
