#include "base/call.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tidemark {
namespace {

using Pieces = std::vector<std::string_view>;

/// Cuts at the commas outside quotes and brackets.
std::optional<Pieces> top_level_pieces(std::string_view text) {
  Pieces pieces;
  if (trim(text).empty()) return pieces;
  std::size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || (c == '\'' && (i == 0 || !is_word(text[i - 1])))) {  // Not the apostrophe of "buyer's id".
      quote = c;
    } else if (c == '(' || c == '[') {
      ++depth;
    } else if ((c == ')' || c == ']') && --depth < 0) {
      return std::nullopt;
    } else if (c == ',' && depth == 0) {
      pieces.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  pieces.push_back(trim(text.substr(start)));
  return depth == 0 && quote == 0 ? std::optional{pieces} : std::nullopt;
}

std::string unquote(std::string_view text) {
  if (text.size() < 2 || (text[0] != '"' && text[0] != '\'') || text.back() != text[0]) return std::string{text};
  const std::string mark(1, text[0]);
  const std::string_view inside = text.substr(1, text.size() - 2);
  // `"a" > "b"` starts and ends with a quote, but is SQL.
  if (contains(replace_all(inside, mark + mark, ""), mark)) return std::string{text};
  return replace_all(inside, mark + mark, mark);
}

std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word) - text.begin());
}

Call::Argument parse_argument(std::string_view piece) {
  const std::size_t key_length = word_length(piece);
  const std::string_view after_key = trim(piece.substr(key_length));
  if (key_length == 0 || !after_key.starts_with('=')) return {"", unquote(piece), std::string{piece}};
  Call::Argument argument{std::string{piece.substr(0, key_length)}, {}, std::string{piece}};
  const std::string_view value = trim(after_key.substr(1));
  const bool bracketed = value.starts_with('[') && value.ends_with(']');
  if (const auto items = bracketed ? top_level_pieces(value.substr(1, value.size() - 2)) : std::nullopt) {
    argument.value = Node::List{};
    for (const std::string_view item : *items) argument.value.push(unquote(item));
  } else if (value != "null") {
    argument.value = unquote(value);
  }
  return argument;
}

}  // namespace

std::optional<Call> parse_call(std::string_view text) {
  text = trim(text);
  Call call{std::string{text.substr(0, word_length(text))}, {}};
  const std::string_view rest = trim(text.substr(call.name.size()));
  if (call.name.empty()) return std::nullopt;
  if (rest.empty()) return call;
  if (!rest.starts_with('(') || !rest.ends_with(')')) return std::nullopt;
  const auto pieces = top_level_pieces(rest.substr(1, rest.size() - 2));
  if (!pieces) return std::nullopt;
  for (const std::string_view piece : *pieces) call.arguments.push_back(parse_argument(piece));
  return call;
}

Node call_as_mapping(const Setting& setting) {
  const auto call = parse_call(setting.text());
  Node mapping = Node::Map{{"type", call ? call->name : setting.text()}};
  if (!call) return mapping;
  for (const Call::Argument& argument : call->arguments) {
    if (argument.key.empty()) setting.fail(excerpt(argument.raw) + " needs a name", "write it as name=value");
    if (mapping.find(argument.key) != nullptr) setting.fail(excerpt(argument.key) + " is given twice", "keep one");
    mapping.entry(argument.key) = argument.value;
  }
  return mapping;
}

std::string quote_argument(std::string_view text) { return '"' + replace_all(text, "\"", "\"\"") + '"'; }

std::string plain_argument(std::string_view text) {
  const bool plain = !text.empty() && trim(text) == text && text.find_first_of(",()[]=\"'") == std::string_view::npos;
  return plain ? std::string{text} : quote_argument(text);
}

}  // namespace tidemark
