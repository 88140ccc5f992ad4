#include "history/ledger/incidents.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/json.hpp"
#include "base/setting.hpp"

namespace tidemark {
namespace {

Node failure_node(const Failure& failure) {
  Node node = Node::Map{{"check", failure.id.check.key},
                        {"metric", failure.id.metric},
                        {"tags", tags_to_node(failure.id.tags)},
                        {"name", failure.name},
                        {"status", status_name(failure.status)},
                        {"reason", std::string{reason_name(failure.reason)}},
                        {"since", to_millis(failure.since)},
                        {"columns", Node::List{failure.columns.begin(), failure.columns.end()}},
                        {"segment", tags_to_node(failure.segment)},
                        {"aspect", std::string{aspect_name(failure.aspect)}},
                        {"seen", to_millis(failure.seen)},
                        {"message", failure.message.kept()}};
  for (const auto& [key, number] : {std::pair{"value", failure.value},
                                    {"lower", failure.lower},
                                    {"upper", failure.upper},
                                    {"signal_score", failure.signal_score.value_or(k_no_value)}}) {
    if (std::isfinite(number)) node.entry(key) = number;
  }
  if (!failure.filter.empty()) node.entry("filter") = failure.filter;
  if (failure.is_of_key) node.entry("of_key") = true;
  if (failure.by_history) node.entry("by_history") = true;
  if (failure.nature) node.entry("nature") = nature_name(*failure.nature);
  if (failure.subject != 0) node.entry("subject") = failure.subject;
  if (!failure.owner.empty()) node.entry("owner") = failure.owner;
  if (!failure.description.empty()) node.entry("description") = failure.description;
  return node;
}

std::string text_if_any(const Node& node) { return node.is_null() ? "" : node.text(); }

std::optional<Timestamp> time_if_any(const Node& node) {
  return node.is_null() ? std::nullopt : std::optional{from_millis(node.number())};
}

Failure read_failure(const Node& node, const std::string& suite) {
  const Node& score = node["signal_score"];
  Failure failure{{.status = parse_status(node["status"].text()),
                   .reason = parse_reason(node["reason"].text()),
                   .value = node["value"].number_or(k_no_value),
                   .lower = node["lower"].number_or(-k_infinity),
                   .upper = node["upper"].number_or(k_infinity),
                   .message = node["message"].text(),
                   .columns = Setting{node["columns"], "", "columns"}.texts(),
                   .nature = parse_nature(text_if_any(node["nature"])),
                   .subject = static_cast<std::uint32_t>(node["subject"].number_or(0)),
                   .by_history = !node["by_history"].is_null() || !score.is_null()}};
  failure.id = {{suite, node["check"].text()},
                node["metric"].text(),
                tags_from_node(node["tags"]),
                failure.status == Status::error};
  failure.name = node["name"].text();
  failure.since = from_millis(node["since"].number());
  failure.seen = from_millis(node["seen"].number_or(node["since"].number()));
  failure.segment = tags_from_node(node["segment"]);
  failure.filter = text_if_any(node["filter"]);
  failure.aspect = parse_aspect(node["aspect"].text());
  if (!score.is_null()) failure.signal_score = score.number();
  failure.is_of_key = !node["of_key"].is_null();
  failure.owner = text_if_any(node["owner"]);
  failure.description = text_if_any(node["description"]);
  return failure;
}

/// Adds what an incident and its acknowledgement both have.
Node with_findings(Node node, const Failures& failures, const std::optional<Hotspot>& hotspot) {
  for (const Failure& failure : failures) node.entry("failures").push(failure_node(failure));
  if (hotspot) {
    node.entry("hotspot") =
        Node::Map{{"segment", tags_to_node(hotspot->segment)}, {"file", hotspot->file}, {"all", hotspot->is_all}};
  }
  return node;
}

Failures read_failures(const Node& node, const std::string& suite) {
  Failures failures;
  for (const Node& failure : node["failures"].list()) failures.push_back(read_failure(failure, suite));
  if (failures.empty()) throw Error{{}, "the repository has an incident without failures", "restore it from a backup"};
  return failures;
}

std::optional<Hotspot> read_hotspot(const Node& node) {
  const Node& hotspot = node["hotspot"];
  if (hotspot.is_null()) return std::nullopt;
  return Hotspot{tags_from_node(hotspot["segment"]), hotspot["file"].text(), hotspot["all"].flag()};
}

Node stored_incident(const Incident& incident) {
  Node node = Node::Map{{"id", incident.id},
                        {"since", to_millis(incident.since)},
                        {"new_at", to_millis(incident.new_at)},
                        {"worst", status_name(incident.worst)}};
  if (incident.outgrown) node.entry("outgrown") = to_millis(*incident.outgrown);
  if (incident.new_until != Timestamp::min()) node.entry("new_until") = to_millis(incident.new_until);
  if (incident.has_settled) node.entry("settled") = true;
  if (const auto& [origin, cause, affected, depth, owner] = incident.spread; !origin.empty())
    node.entry("spread") = Node::Map{{"origin", origin},
                                     {"cause", cause},
                                     {"affected", Node::List{affected.begin(), affected.end()}},
                                     {"depth", depth},
                                     {"owner", owner}};
  return with_findings(std::move(node), incident.failures, incident.hotspot);
}

IncidentSpread read_spread(const Node& node) {
  if (node.is_null()) return {};
  return {node["origin"].text(), node["cause"].text(), Setting{node["affected"], "", "affected"}.texts(),
          static_cast<std::size_t>(node["depth"].number()), node["owner"].text()};
}

std::vector<Incident> read_incidents(const Node& nodes, const std::string& suite) {
  std::vector<Incident> incidents;
  for (const Node& node : nodes.list()) {
    incidents.push_back({node["id"].text(), from_millis(node["since"].number()), from_millis(node["new_at"].number()),
                         parse_status(node["worst"].text()), read_failures(node, suite), read_hotspot(node),
                         time_if_any(node["outgrown"]), !node["settled"].is_null(), read_spread(node["spread"]),
                         time_if_any(node["new_until"]).value_or(Timestamp::min())});
  }
  return incidents;
}

}  // namespace

Record IncidentNight::encode() const {
  Node body = Node::Map{};
  if (first_ran) body.entry("ran") = to_millis(*first_ran);
  if (given_time) body.entry("at") = to_millis(*given_time);
  for (const Incident& incident : incidents.open) body.entry("open").push(stored_incident(incident));
  for (const Incident& incident : incidents.ended) body.entry("ended").push(stored_incident(incident));
  for (const Incident& incident : repaired) body.entry("repaired").push(stored_incident(incident));
  return {k_kind, suite, time, stored_json(body)};
}

IncidentNight IncidentNight::decode(const Record& record) {
  const Node body = parse_json(record.body);
  return {record.name,
          record.time,
          time_if_any(body["at"]),
          {read_incidents(body["open"], record.name), read_incidents(body["ended"], record.name)},
          time_if_any(body["ran"]),
          read_incidents(body["repaired"], record.name)};
}

Record StoredAcknowledgement::encode() const {
  const auto& [incident, given, until, note, failures, hotspot, answer, by] = acknowledgement;
  Node body = Node::Map{{"given", to_millis(given)}, {"until", to_millis(until)}, {"note", note}};
  if (!by.empty()) body.entry("by") = by;
  if (answer != Answer::known) body.entry("accepted") = answer == Answer::once ? "once" : "meant";
  return {k_kind, record_name(suite, incident), {}, stored_json(with_findings(body, failures, hotspot))};
}

StoredAcknowledgement StoredAcknowledgement::decode(const Record& record) {
  const auto [suite, id] = split_record_name(record.name);
  const Node body = parse_json(record.body);
  return {suite,
          {id, from_millis(body["given"].number()), from_millis(body["until"].number()), body["note"].text(),
           read_failures(body, suite), read_hotspot(body),
           body["accepted"].is_null()   ? Answer::known
           : body["accepted"] == "once" ? Answer::once
                                        : Answer::meant,
           text_if_any(body["by"])}};
}

std::optional<Acknowledgement> find_acknowledgement(const Ledger& ledger, std::optional<SeriesId> run,
                                                    const std::string& suite, const std::string& id) {
  std::optional<StoredAcknowledgement> stored = ledger.latest<StoredAcknowledgement>(run, record_name(suite, id));
  return stored ? std::optional{std::move(stored->acknowledgement)} : std::nullopt;
}

void amend_failures(Ledger& ledger, SeriesId run, const std::string& suite,
                    const std::function<void(Failure&)>& amend) {
  for (IncidentNight& night : ledger.named<IncidentNight>(run, suite)) {
    for (Incident& incident : night.incidents.open) std::ranges::for_each(incident.failures, amend);
    if (!night.incidents.open.empty()) ledger.put(run, night);
  }
  for (StoredAcknowledgement& stored : ledger.all<StoredAcknowledgement>(run)) {
    if (stored.suite != suite) continue;
    std::ranges::for_each(stored.acknowledgement.failures, amend);
    ledger.put(run, stored);
  }
}

std::vector<IncidentView> open_incidents(const Ledger& ledger, std::optional<SeriesId> run, const IncidentNight& night,
                                         Timestamp now) {
  std::vector<IncidentView> views;
  for (const Incident& incident : night.incidents.open) {
    views.push_back(
        view_of(incident, find_acknowledgement(ledger, run, night.suite, incident.id), night.time, night.clock(now)));
  }
  std::ranges::stable_sort(views, {}, urgency_rank);
  return views;
}

std::vector<IncidentView> ended_incidents(const Ledger& ledger, std::optional<SeriesId> run,
                                          const IncidentNight& night) {
  std::vector<IncidentView> views;
  for (const Incident& incident : night.incidents.ended) {
    views.push_back(view_of_ended(incident, find_acknowledgement(ledger, run, night.suite, incident.id), night.time));
  }
  return views;
}

}  // namespace tidemark
