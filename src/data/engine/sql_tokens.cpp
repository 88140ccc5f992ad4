#include "data/engine/sql_tokens.hpp"

#include <algorithm>

namespace tidemark {
namespace {

bool in_name(char c) { return is_word(c) || static_cast<unsigned char>(c) >= 0x80; }

std::size_t quoted_length(std::string_view text, bool has_escapes) {
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const bool doubled = text[end] == text[0] && text.substr(end + 1).starts_with(text[0]);
    if (doubled || (has_escapes && text[end] == '\\')) {
      ++end;
    } else if (text[end] == text[0]) {
      break;
    }
  }
  return end + 1;
}

/// They nest.
std::size_t comment_length(std::string_view text) {
  std::size_t end = 2;
  for (int depth = 1; depth > 0 && end < text.size();) {
    const int step = text.substr(end, 2) == "/*" ? 1 : text.substr(end, 2) == "*/" ? -1 : 0;
    depth += step;
    end += step == 0 ? 1 : 2;
  }
  return end;
}

/// It may lie beyond the end, where the token is not closed.
std::size_t token_length(std::string_view text) {
  if (text[0] == '\'' || text[0] == '"') return quoted_length(text, false);
  if (text.starts_with("E'") || text.starts_with("e'")) return 1 + quoted_length(text.substr(1), true);
  if (text.starts_with("--")) return text.find('\n');
  if (text.starts_with("/*")) return comment_length(text);
  const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text.substr(1), in_name) - text.begin());
  if (text[0] == '$' && text.substr(word).starts_with('$'))
    return std::min(text.find(text.substr(0, word + 1), word + 1), text.size()) + word + 1;
  return in_name(text[0]) ? word : 1;
}

}  // namespace

Names sql_tokens(std::string_view sql) {
  Names tokens;
  while (!sql.empty()) sql.remove_prefix(tokens.emplace_back(sql.substr(0, token_length(sql))).size());
  return tokens;
}

bool is_blank_token(const std::string& token) {
  return trim(token).empty() || token.starts_with("--") || token.starts_with("/*");
}

std::string name_in(const std::string& token) {
  if (token[0] == '"') return replace_all(token.substr(1, token.size() - 2), "\"\"", "\"");
  return std::ranges::all_of(token, in_name) ? token : "";
}

Names sql_identifiers(std::string_view sql) {
  Names names = sql_tokens(sql);
  std::ranges::transform(names, names.begin(), name_in);
  std::erase(names, "");
  return names;
}

bool has_tokens(std::string_view sql, std::string_view first, std::string_view second) {
  Names tokens = sql_tokens(lower(sql));
  std::erase_if(tokens, is_blank_token);
  return std::ranges::adjacent_find(tokens, [&](const std::string& a, const std::string& b) {
           return a == first && b == second;
         }) != tokens.end();
}

}  // namespace tidemark
