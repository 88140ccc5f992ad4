#include <fmt/core.h>

#include <algorithm>

#include "core/json.hpp"
#include "core/tags.hpp"
#include "report/output.hpp"

namespace tidemark {
namespace {

/// XML has no way to write control characters, noncharacters or invalid UTF-8, so those are spelt out or replaced.
std::string xml(const std::string& text) {
  std::string result = printable(is_utf8(text) ? text : parse_json(strict_json(text)).text());
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\xEF\xBF\xBE", "\uFFFD"},
                                 {"\xEF\xBF\xBF", "\uFFFD"}}) {
    result = replace_all(result, from, to);
  }
  return result;
}

std::string test_case(const Node& check) {
  const std::string tags = format_tags(tags_from_node(check["tags"]));
  const std::string& status = check["status"].text();
  const std::string message = xml(check["message"].text());
  std::string details = message;
  for (const Node& example : check["examples"].list()) details += "\n" + xml(example.text());
  std::string body = fmt::format("<system-out>{}{}</system-out>", status == "warn" ? "warning: " : "", details);
  if (status == "learning") body = fmt::format(R"(<skipped message="{}"/>)", message);
  if (status == "fail" || status == "error")
    body = fmt::format(R"(<{0} message="{1}">{2}</{0}>)", status == "fail" ? "failure" : "error", message, details);
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml(check["suite"].text()),
                     xml(check["name"].text() + (tags.empty() ? "" : " [" + tags + "]")), body);
}

std::string totals(const std::vector<const Node*>& checks) {
  const auto count = [&](const char* status) {
    return std::ranges::count_if(checks, [&](const Node* check) { return (*check)["status"].text() == status; });
  };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", checks.size(), count("fail"),
                     count("error"), count("learning"));
}

}  // namespace

std::string render_junit(const Node& document) {
  Node::List errors;
  for (const Node& error : document["errors"].list()) {
    errors.emplace_back(Node::Map{{"suite", "tidemark"},
                                  {"name", error["message"]},
                                  {"status", "error"},
                                  {"message", error["message"].text() + "; " + error["hint"].text()}});
  }
  std::vector<const Node*> all;
  for (const Node& check : document["checks"].is_null() ? errors : document["checks"].list()) all.push_back(&check);
  std::string text =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tidemark\" {}>\n", totals(all));
  for (auto first = all.begin(); first != all.end();) {
    const Node& suite = (**first)["suite"];
    const auto end = std::find_if(first, all.end(), [&](const Node* check) { return (*check)["suite"] != suite; });
    text += fmt::format("  <testsuite name=\"{}\" {}>\n", xml(suite.text()), totals({first, end}));
    for (; first != end; ++first) text += test_case(**first);
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

}  // namespace tidemark
