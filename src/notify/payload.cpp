#include "notify/payload.hpp"

#include <fmt/core.h>

#include "core/tags.hpp"
#include "core/written_time.hpp"
#include "rule/name_filter.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_slack_lines = 20;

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
                          {"tags", pairs}});
  }
  return alarms;
}

Node slack(const Node::List& events) {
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
  // Escaped and without markup, a tag such as <!channel> pages nobody.
  const std::string text =
      replace_all(replace_all(replace_all(join(lines, "\n"), "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
  return Node::Map{{"text", text}, {"mrkdwn", false}};
}

}  // namespace

Node render_payload(const std::string& format, const Node::List& events) {
  if (format == "skywalking") return skywalking(events);
  return format == "slack" ? slack(events) : Node::Map{{"schema", 1}, {"events", events}};
}

}  // namespace tidemark
