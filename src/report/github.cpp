// What a pull request shows: Markdown for a comment or a job's summary, and annotations.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/status.hpp"
#include "report/markup.hpp"
#include "report/output.hpp"
#include "report/terminal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_markdown_bytes = 60'000;  // GitHub refuses a comment of more than 65,536.
constexpr std::size_t k_most_cell_bytes = 400;
constexpr std::array k_status_icons{"✅", "⏳", "⚠️", "❌", "💥"};

Status status_in(const Node& check) { return parse_status(check["status"].text()); }

Node::List worst_first(const Node& document) {
  Node::List checks = checks_or_errors(document);
  std::ranges::stable_sort(checks, std::greater{}, status_in);
  return checks;
}

/// As code, since no escape keeps @name from notifying someone, or #1 from becoming a link.
std::string code_span(const std::string& text) {
  const std::string shown =
      markup_safe(text.size() > k_most_cell_bytes ? text.substr(0, k_most_cell_bytes) + "…" : text);
  std::string fence = "`";
  while (contains(shown, fence)) fence += '`';
  // A table is split into cells first, at any bar that has no backslash before it.
  return shown.empty()
             ? ""
             : fmt::format("{0}{2}{1}{2}{0}", fence, replace_all(replace_all(shown, "\\|", "\\ |"), "|", "\\|"),
                           fence.size() > 1 ? " " : "");
}

std::string markdown_table(std::span<const Node> checks, bool names_suites, std::size_t room) {
  std::string text = "\n| Status | Check | Finding |\n| --- | --- | --- |\n";
  for (std::size_t i = 0; i < checks.size(); ++i) {
    const Node& check = checks[i];
    const std::string row = fmt::format(
        "| {} {} | {} | {} |\n", k_status_icons.at(static_cast<std::size_t>(status_in(check))), check["status"].text(),
        code_span((names_suites ? check["suite"].text() + ": " : "") + check_title(check)),
        code_span(check["message"].text()));
    if (text.size() + row.size() > room) return text + fmt::format("\nAnd {} more.\n", checks.size() - i);
    text += row;
  }
  return text;
}

std::string command_data(const std::string& text) { return replace_all(markup_safe(text), "%", "%25"); }
std::string command_property(const std::string& text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

std::string summary_of(const Node::List& checks) {
  std::vector<Status> statuses(checks.size());
  std::ranges::transform(checks, statuses.begin(), status_in);
  return count_statuses(statuses, false);
}

}  // namespace

std::string render_markdown(const Node& document) {
  const Node::List checks = worst_first(document);
  if (checks.empty()) return {};
  const bool several =
      std::ranges::any_of(checks, [&](const Node& check) { return check["suite"] != checks[0]["suite"]; });
  std::string text = fmt::format("### {} {}: {}\n", k_status_icons.at(static_cast<std::size_t>(status_in(checks[0]))),
                                 several ? "Tidemark" : code_span(checks[0]["suite"].text()), summary_of(checks));
  if (document["time"].is_text()) text += "\nThe run for " + document["time"].text() + ".\n";
  const Node::List& notices = document["notices"].list();
  for (const Node& notice : std::span{notices}.first(std::min<std::size_t>(notices.size(), 5)))
    text += "\n> " + code_span(notice.text()) + "\n";
  const auto others = std::ranges::find_if(checks, [](const Node& check) { return status_in(check) < Status::warn; });
  const auto room = [&] { return k_most_markdown_bytes - std::min(text.size(), k_most_markdown_bytes); };
  if (others != checks.begin()) text += markdown_table({checks.begin(), others}, several, room());
  if (others != checks.end())
    text += "\n<details><summary>Checks that did not fail</summary>\n" +
            markdown_table({others, checks.end()}, several, room()) + "\n</details>\n";
  return text;
}

std::string render_annotations(const Node& document) {
  const Node::List checks = worst_first(document);
  std::string text;
  for (const Node& check : checks) {
    if (status_in(check) < Status::warn) break;
    std::string place;
    if (check["file"].is_text()) place += "file=" + command_property(check["file"].text()) + ",";
    if (check["line"].is_number()) place += fmt::format("line={},", check["line"].number());
    text += fmt::format("::{} {}title={}::{}\n", status_in(check) == Status::warn ? "warning" : "error", place,
                        command_property(check_title(check)), command_data(check["message"].text()));
  }
  return text + summary_of(checks) + "\n";
}

}  // namespace tidemark
