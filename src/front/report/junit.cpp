#include <fmt/core.h>

#include <algorithm>

#include "front/report/markup.hpp"
#include "front/report/output.hpp"

namespace tidemark {
namespace {

std::string test_case(const Node& check) {
  const std::string& status = check["status"].text();
  const std::string message = xml_text(check_message(check));
  std::string details = message;
  for (const Node& example : check["examples"].list()) details += "\n" + xml_text(example.text());
  std::string body = fmt::format("<system-out>{}{}</system-out>", status == "warn" ? "warning: " : "", details);
  if (status == "learning") body = fmt::format(R"(<skipped message="{}"/>)", message);
  if (status == "fail" || status == "error")
    body = fmt::format(R"(<{0} message="{1}">{2}</{0}>)", status == "fail" ? "failure" : "error", message, details);
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml_text(check["suite"].text()),
                     xml_text(check_title(check)), body);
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
  Node::List checks = checks_or_errors(document);
  // What makes the job fail is a failure here too.
  for (Node& check : checks) {
    if (!check["acknowledged"].is_null() || !check["quiet"].is_null()) continue;
    if (check["status"] == document["fail_on"] || (check["status"] == "warn" && document["fail_on"] == "learning"))
      check.entry("status") = "fail";
  }
  std::vector<const Node*> all;
  for (const Node& check : checks) all.push_back(&check);
  std::string text =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tidemark\" {}>\n", totals(all));
  for (auto first = all.begin(); first != all.end();) {
    const Node& suite = (**first)["suite"];
    const auto end = std::find_if(first, all.end(), [&](const Node* check) { return (*check)["suite"] != suite; });
    text += fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(suite.text()), totals({first, end}));
    for (; first != end; ++first) text += test_case(**first);
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

}  // namespace tidemark
