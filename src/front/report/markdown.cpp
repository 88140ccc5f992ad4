// For a pull request's comment or a job's summary.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "front/report/incident_words.hpp"
#include "front/report/markup.hpp"
#include "front/report/output.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_markdown_bytes = 60'000;  // GitHub refuses a comment of more than 65,536.
constexpr std::size_t k_most_incident_bytes = 30'000;
constexpr std::size_t k_most_cell_bytes = 400;
constexpr std::array k_status_icons{"✅", "⏳", "⚠️", "❌", "💥"};
constexpr std::array k_state_titles{"New", "Ongoing", "Acknowledged", "Accepted", "Settled", "Resolved"};

const char* icon_of(Status status) { return k_status_icons.at(static_cast<std::size_t>(status)); }

/// As code, since no escape keeps @name from notifying someone, or #1 from becoming a link.
std::string whole_code_span(const std::string& text) {
  const std::string shown = markup_safe(text);
  std::string fence = "`";
  while (contains(shown, fence)) fence += '`';
  return shown.empty() ? "" : fmt::format("{0}{2}{1}{2}{0}", fence, shown, fence.size() > 1 ? " " : "");
}

std::string code_span(const std::string& text) {
  return whole_code_span(text.size() > k_most_cell_bytes ? text.substr(0, k_most_cell_bytes) + "…" : text);
}

/// A table is split into cells first, at any bar that has no backslash before it.
std::string table_cell(const std::string& text) {
  return replace_all(replace_all(code_span(text), "\\|", "\\ |"), "|", "\\|");
}

std::string markdown_table(std::span<const Node> checks, bool names_suites, std::size_t room) {
  std::string text = "\n| Status | Check | Finding |\n| --- | --- | --- |\n";
  for (std::size_t i = 0; i < checks.size(); ++i) {
    const Node& check = checks[i];
    const std::string row =
        fmt::format("| {} {} | {} | {} |\n", icon_of(status_in(check)), check["status"].text(),
                    table_cell((names_suites ? check["suite"].text() + ": " : "") + check_title(check)),
                    table_cell(check["message"].text()));
    if (text.size() + row.size() > room) return text + fmt::format("\nAnd {} more.\n", checks.size() - i);
    text += row;
  }
  return text;
}

/// `tells_past` is for a reader who has not heard of those that are over.
std::string incident_item(const ShownIncident& incident, bool names_suite, bool tells_past) {
  const IncidentView& view = incident.view;
  std::string text = fmt::format(
      "- {} **{}** `{}`: {}, {}", icon_of(view.resolved ? Status::pass : view.incident.status()),
      k_state_titles.at(static_cast<std::size_t>(view.state)), view.incident.id,
      code_span((names_suite || incident.dataset() != view.suite() ? incident.dataset() + ": " : "") + place_of(view)),
      code_span(standing_of(incident)));
  for (const std::string& line :
       {view.summary(), view.lead().description, spread_of(incident), acknowledgement_of(incident)}) {
    if (!line.empty() && (tells_past || !view.resolved)) text += "  \n  " + code_span(line);
  }
  for (const NextStep& step : incident.steps) text += "  \n  " + step.occasion + ": " + whole_code_span(step.command);
  return text + "\n";
}

std::string incident_items(const std::vector<ShownIncident>& incidents, bool names_suites, bool tells_past = false) {
  std::string text;
  for (std::size_t i = 0; i < incidents.size(); ++i) {
    const std::string item = incident_item(incidents[i], names_suites, tells_past);
    if (text.size() + item.size() > k_most_incident_bytes)
      return "\n" + text + fmt::format("- And {} more.\n", incidents.size() - i);
    text += item;
  }
  return text.empty() ? text : "\n" + text;
}

}  // namespace

std::string render_digest(const std::vector<ShownIncident>& incidents, const std::string& span) {
  const auto open = std::ranges::count_if(incidents, [](const ShownIncident& one) { return !one.view.resolved; });
  return fmt::format("### {}{}, {} still open\n{}", counted(incidents.size(), "incident"), markup_safe(span), open,
                     incident_items(incidents, true, true));
}

std::string render_markdown(const Node& document, const std::vector<ShownIncident>& incidents) {
  const Node::List checks = worst_first(document);
  if (checks.empty()) return {};
  const bool several =
      std::ranges::any_of(checks, [&](const Node& check) { return check["suite"] != checks[0]["suite"]; });
  std::string text = fmt::format("### {} {}: {}\n", icon_of(status_in(checks[0])),
                                 several ? "Tidemark" : code_span(checks[0]["suite"].text()), count_checks(checks));
  text += incident_items(incidents, several);
  if (document["time"].is_text()) text += "\nThe run for " + document["time"].text() + ".\n";
  const Node::List& notices = document["notices"].list();
  for (const Node& notice : std::span{notices}.first(std::min<std::size_t>(notices.size(), 5)))
    text += "\n> " + code_span(notice.text()) + "\n";

  const auto others = std::ranges::find_if(checks, [](const Node& check) { return status_in(check) < Status::warn; });
  const auto add_table = [&](std::span<const Node> rows, const char* fold) {
    if (rows.empty()) return;
    const std::string table =
        markdown_table(rows, several, k_most_markdown_bytes - std::min(text.size(), k_most_markdown_bytes));
    text += fold == nullptr ? table : fmt::format("\n<details><summary>{}</summary>\n{}\n</details>\n", fold, table);
  };
  add_table({checks.begin(), others}, incidents.empty() ? nullptr : "Checks that failed");
  add_table({others, checks.end()}, "Checks that did not fail");
  return text;
}

}  // namespace tidemark
