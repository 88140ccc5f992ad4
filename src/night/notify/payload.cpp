#include "night/notify/payload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/setting.hpp"
#include "base/written_time.hpp"
#include "logic/model/tags.hpp"
#include "logic/rule/name_filter.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_slack_lines = 20;
constexpr std::size_t k_slack_incidents = 10;

Node skywalking(const Node::List& events) {
  Node alarms;
  for (const Node& event : events) {
    if (event["status"] != "problem") continue;
    const Tags tags = tags_from_node(event["tags"]);
    Node::List pairs;
    for (const auto& [key, value] : tags) pairs.emplace_back(Node::Map{{"key", key}, {"value", value}});
    const Timestamp time = parse_written_time(event["time"].text(), {}).value_or(Timestamp{});
    alarms.push(Node::Map{{"scopeId", 1},
                          {"scope", "SERVICE"},
                          {"name", entity_of(tags)},
                          {"id0", entity_of(tags)},
                          {"id1", ""},
                          {"ruleName", event["check"]},
                          {"alarmMessage", event["message"]},
                          {"startTime", to_millis(time)},
                          {"tags", pairs},
                          {"incident", event["incident"]}});
  }
  return alarms;
}

Names incident_lines(const Node& incident) {
  const Names columns = Setting{incident["columns"], "", "columns"}.texts();
  Names about{join(columns, ", "), format_tags(tags_from_node(incident["segment"])),
              "since " + incident["since"].text()};
  if (incident["owner"].is_text()) about.push_back("owner " + incident["owner"].text());
  std::erase(about, "");
  const std::string& state = incident["state"].text();
  Names lines{fmt::format("{} incident {} of {} ({}): {}", state == "new" ? "NEW" : state, incident["id"].text(),
                          incident["suite"].text(), join(about, "; "), incident["summary"].text())};
  if (incident["description"].is_text()) lines.push_back("    " + incident["description"].text());
  if (const Names affected = Setting{incident["affected"], "", "affected"}.texts(); !affected.empty())
    lines.push_back(
        fmt::format("    it begins in {}, and affects {}", incident["dataset"].text(), join(affected, ", ")));
  for (const auto& [name, command] : incident["commands"].map()) lines.push_back("    " + command.text());
  std::ranges::transform(lines, lines.begin(), printable);
  return lines;
}

Names event_lines(Node::List events) {
  // Recoveries must not push a problem out of sight.
  if (events.size() > k_slack_lines)
    std::stable_partition(events.begin(), events.end(), [](const Node& event) { return event["status"] == "problem"; });
  Names lines;
  for (const Node& event : events) {
    if (lines.size() == k_slack_lines) {
      lines.push_back(fmt::format("and {} more", events.size() - k_slack_lines));
      break;
    }
    const std::string tags = format_tags(tags_from_node(event["tags"]));
    lines.push_back(printable(fmt::format(
        "{} {}: {}{} at {}: {}", event["status"] == "problem" ? "PROBLEM" : "OK", event["suite"].text(),
        event["check"].text(), tags.empty() ? "" : " [" + tags + "]", event["time"].text(), event["message"].text())));
  }
  return lines;
}

Node slack(const Node::List& events, const Node::List& incidents) {
  Names lines;
  for (const Node& incident : std::span{incidents}.first(std::min(incidents.size(), k_slack_incidents)))
    std::ranges::move(incident_lines(incident), std::back_inserter(lines));
  if (incidents.size() > k_slack_incidents)
    lines.push_back("and " + counted(incidents.size() - k_slack_incidents, "more incident"));
  if (!lines.empty()) lines.emplace_back();
  std::ranges::move(event_lines(events), std::back_inserter(lines));
  // Escaped and without markup, a tag such as <!channel> pages nobody.
  const std::string text =
      replace_all(replace_all(replace_all(join(lines, "\n"), "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
  return Node::Map{{"text", text}, {"mrkdwn", false}};
}

}  // namespace

Node render_payload(const std::string& format, const Node::List& events, const Node::List& incidents) {
  if (format == "skywalking") return skywalking(events);
  return format == "slack" ? slack(events, incidents)
                           : Node::Map{{"schema", 1}, {"events", events}, {"incidents", incidents}};
}

}  // namespace tidemark
