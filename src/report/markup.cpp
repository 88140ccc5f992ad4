#include "report/markup.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "core/tags.hpp"

namespace tidemark {

std::string markup_safe(const std::string& text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return text;
  const std::string shown = printable(is_utf8(text) ? text : parse_json(strict_json(text)).text());
  return replace_all(replace_all(shown, "\xEF\xBF\xBE", "\uFFFD"), "\xEF\xBF\xBF", "\uFFFD");
}

std::string xml_text(const std::string& text) {
  std::string result = markup_safe(text);
  for (const auto& [from, to] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    result = replace_all(result, from, to);
  return result;
}

Node::List checks_or_errors(const Node& document) {
  Node::List checks = document["checks"].list();
  for (const Node& error : checks.empty() ? document["errors"].list() : Node::List{}) {
    const std::string& hint = error["hint"].text();
    checks.emplace_back(Node::Map{{"suite", "tidemark"},
                                  {"name", error["message"]},
                                  {"status", "error"},
                                  {"message", error["message"].text() + (hint.empty() ? "" : "; " + hint)},
                                  {"file", error["file"]},
                                  {"line", error["line"]}});
  }
  return checks;
}

std::string check_title(const Node& check) {
  const std::string tags = format_tags(tags_from_node(check["tags"]));
  return check["name"].text() + (tags.empty() ? "" : " [" + tags + "]");
}

}  // namespace tidemark
