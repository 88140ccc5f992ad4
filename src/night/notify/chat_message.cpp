#include "night/notify/chat_message.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/setting.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

// Slack takes 150 characters in a header and 3,000 in a section, and Teams 28 KB in all. Escapes count for that.
constexpr std::size_t k_title_bytes = 140;
constexpr std::size_t k_summary_bytes = 500;
constexpr std::size_t k_finding_bytes = 250;
constexpr std::size_t k_most_findings = 10;
constexpr std::size_t k_command_bytes = 1500;

/// On one line, and cut between characters.
std::string fitted(const std::string& whole, std::size_t bytes) {
  std::string text = printable(whole);
  if (text.size() <= bytes) return text;
  while ((static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) --bytes;
  return text.substr(0, bytes) + "…";
}

std::string night_words(const Node& time) { return replace_all(time.text(), "T00:00:00Z", ""); }

std::string standing(const Node& incident) {
  const std::string& state = incident["state"].text();
  if (state == "settled" || state == "accepted") return "the new normal";
  if (incident["resolved"].is_text()) return "resolved";
  const Node& status = incident["status"];
  return state + (status == "warn" ? " warning" : status == "error" ? " error" : " failure");
}

std::string about_words(const Node& incident) {
  Names about{"since " + night_words(incident["since"])};
  if (incident["owner"].is_text()) about.push_back("owner " + incident["owner"].text());
  about.push_back(fmt::format("incident {} of {}", incident["id"].text(), incident["suite"].text()));
  Tags tags = tags_from_node(incident["tags"]);
  tags.erase("dataset");
  if (!tags.empty()) about.push_back(format_tags(tags));
  return join(about, " · ");
}

std::string event_words(const Node& event, const Node& incident) {
  Tags tags = tags_from_node(event["tags"]);
  std::erase_if(tags, [&](const auto& tag) { return incident["tags"][tag.first] == Node{tag.second}; });
  return fmt::format("{}{}{}: {}", event["status"] == "problem" ? "" : "OK again: ", event["check"].text(),
                     tags.empty() ? "" : " [" + format_tags(tags) + "]", event["message"].text());
}

void add_events(Node::List events, const Node& incident, ChatMessage& message) {
  // Recoveries must not push a problem out of sight.
  std::stable_partition(events.begin(), events.end(), [](const Node& event) { return event["status"] == "problem"; });
  bool has_told_lead = false;
  for (const Node& event : events) {
    if (event["status"] == "problem" && !has_told_lead && contains(message.summary, event["message"].text())) {
      has_told_lead = true;
    } else if (std::string words = event_words(event, incident); !is_one_of(words, message.findings)) {
      message.findings.push_back(std::move(words));
    }
  }
}

ChatMessage of_incident(const Node::List& events, const Node& incident) {
  const std::string table = incident[incident["dataset"].is_text() ? "dataset" : "suite"].text();
  ChatMessage message{fitted(table, k_title_bytes - 30) + ": " + standing(incident), incident["summary"].text(),
                      about_words(incident)};
  if (incident["description"].is_text()) message.findings.emplace_back(trim(incident["description"].text()));
  if (const Names affected = Setting{incident["affected"], "", "affected"}.texts(); !affected.empty())
    message.findings.push_back("it affects " + join(affected, ", "));
  if (!incident["resolved"].is_text()) add_events(events, incident, message);
  for (const auto& [name, command] : incident["commands"].map()) {
    const char* occasion = name == "ack"      ? "If it is a fault that is known"
                           : name == "accept" ? "If it is meant"
                                              : "To mark its history";
    // One that was cut short would do something else.
    if (command.text().size() <= k_command_bytes) message.commands.push_back({occasion, command.text()});
  }
  if (incident["report"].is_text()) message.report = incident["report"].text();
  return message;
}

ChatMessage of_several(const Node::List& events, const Node::List& incidents) {
  const std::string suite = events.front()["suite"].text();
  ChatMessage message{
      suite + ": " +
          (incidents.empty() ? counted(events.size(), "change") : counted(incidents.size(), "more incident")),
      "tidemark incidents lists all that are open", "as of " + night_words(events.back()["time"])};
  for (const Node& incident : incidents)
    message.findings.push_back(
        fmt::format("{} {}: {}", standing(incident), incident["id"].text(), incident["summary"].text()));
  if (incidents.empty()) add_events(events, {}, message);
  return message;
}

}  // namespace

ChatMessage chat_message(const Node::List& events, const Node::List& incidents) {
  ChatMessage message = incidents.size() == 1 ? of_incident(events, incidents[0]) : of_several(events, incidents);
  if (const std::size_t all = message.findings.size(); all > k_most_findings) {
    message.findings.resize(k_most_findings);
    message.findings.push_back(fmt::format("and {} more", all - k_most_findings));
  }
  for (std::string& finding : message.findings) finding = fitted(finding, k_finding_bytes);
  message.title = fitted(message.title, k_title_bytes);
  message.summary = fitted(message.summary, k_summary_bytes);
  message.about = fitted(message.about, k_summary_bytes);
  return message;
}

}  // namespace tidemark
