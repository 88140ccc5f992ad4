#include "front/report/markup.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "front/report/terminal.hpp"
#include "logic/model/tags.hpp"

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

Node::List worst_first(const Node& document) {
  Node::List checks = checks_or_errors(document);
  std::ranges::stable_sort(checks, std::greater{}, status_in);
  return checks;
}

Status status_in(const Node& check) { return parse_status(check["status"].text()); }

std::string count_checks(const Node::List& checks) {
  std::vector<Status> statuses(checks.size());
  std::ranges::transform(checks, statuses.begin(), status_in);
  return count_statuses(statuses, false);
}

std::string check_message(const Node& check) {
  return (check["acknowledged"].is_null() ? "" : "acknowledged: ") + check["message"].text();
}

std::string check_title(const Node& check) {
  const std::string tags = format_tags(tags_from_node(check["tags"]));
  return check["name"].text() + (tags.empty() ? "" : " [" + tags + "]");
}

}  // namespace tidemark
