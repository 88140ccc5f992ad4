#include "night/notify/payload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/setting.hpp"
#include "base/written_time.hpp"
#include "logic/model/tags.hpp"
#include "logic/rule/name_filter.hpp"
#include "night/notify/chat_message.hpp"

namespace tidemark {
namespace {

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

/// Slack reads no markup and no mention in plain text, nor in the text of a rich block.
Node slack(const ChatMessage& message) {
  const auto plain = [](const std::string& text) {
    return Node::Map{{"type", "plain_text"}, {"text", text}, {"emoji", false}};
  };
  const auto rich = [](const char* type, const Node& element) {
    return Node::Map{{"type", type}, {"elements", Node::List{element}}};
  };
  const auto words = [](const std::string& text) { return Node::Map{{"type", "text"}, {"text", text}}; };
  Node::List blocks{Node::Map{{"type", "header"}, {"text", plain(message.title)}},
                    Node::Map{{"type", "section"}, {"text", plain(message.summary)}},
                    rich("context", plain(message.about))};
  Node::List rest;
  for (const std::string& finding : message.findings)
    rest.emplace_back(rich("rich_text_section", words("• " + finding)));
  for (const auto& [occasion, line] : message.commands) {
    rest.emplace_back(rich("rich_text_section", words(occasion + ":")));
    rest.emplace_back(rich("rich_text_preformatted", words(line)));
  }
  if (!message.report.empty())
    rest.emplace_back(
        rich("rich_text_section", Node::Map{{"type", "link"}, {"url", message.report}, {"text", "Open the report"}}));
  if (!rest.empty()) blocks.emplace_back(Node::Map{{"type", "rich_text"}, {"elements", std::move(rest)}});
  // For notifications. Escaped and without markup, a tag such as <!channel> pages nobody.
  const std::string text = replace_all(
      replace_all(replace_all(message.title + "\n" + message.summary, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
  return Node::Map{{"text", text}, {"mrkdwn", false}, {"blocks", std::move(blocks)}};
}

/// An Adaptive Card, as a workflow's webhook takes it. Unlike a TextBlock, a TextRun reads no Markdown.
Node teams(const ChatMessage& message) {
  Node::List body;
  const auto add = [&](const std::string& text, Node::Map style = {}) {
    style.insert(style.begin(), {{"type", "TextRun"}, {"text", text}});
    body.emplace_back(Node::Map{{"type", "RichTextBlock"}, {"inlines", Node::List{Node{std::move(style)}}}});
  };
  add(message.title, {{"weight", "Bolder"}, {"size", "Medium"}});
  add(message.summary);
  add(message.about, {{"isSubtle", true}, {"size", "Small"}});
  for (const std::string& finding : message.findings) add("• " + finding);
  for (const auto& [occasion, line] : message.commands) {
    add(occasion + ":", {{"isSubtle", true}});
    add(line, {{"fontType", "Monospace"}});
  }
  Node card = Node::Map{{"type", "AdaptiveCard"}, {"version", "1.4"}, {"body", std::move(body)}};
  if (!message.report.empty())
    card.entry("actions").push(
        Node::Map{{"type", "Action.OpenUrl"}, {"title", "Open the report"}, {"url", message.report}});
  const Node attachment = Node::Map{
      {"contentType", "application/vnd.microsoft.card.adaptive"}, {"contentUrl", Node{}}, {"content", std::move(card)}};
  return Node::Map{{"type", "message"}, {"attachments", Node::List{attachment}}};
}

}  // namespace

Node render_payload(PayloadFormat format, const Node::List& events, const Node::List& incidents) {
  switch (format) {
    case PayloadFormat::skywalking:
      return skywalking(events);
    case PayloadFormat::slack:
      return slack(chat_message(events, incidents));
    case PayloadFormat::teams:
      return teams(chat_message(events, incidents));
    case PayloadFormat::json:
      break;
  }
  return Node::Map{{"schema", 1}, {"events", events}, {"incidents", incidents}};
}

}  // namespace tidemark
