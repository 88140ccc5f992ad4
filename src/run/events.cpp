#include "run/events.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/records.hpp"

namespace tidemark {
namespace {

Node event_node(const Series& series, const Record& record, const Node& body) {
  const Node key = parse_json(record.name);
  Node event = Node::Map{{"time", iso_time(record.time)},
                         {"suite", key.list().at(0)},
                         {"check", key.list().at(1)},
                         {"metric", series.metric},
                         {"tags", tags_to_node(series.tags)}};
  for (const auto& [name, value] : body.map()) event.entry(name) = value;
  event.erase("earlier");
  return event;
}

Node store_event(Store& store, const Series& series, const std::string& name, const Event& event,
                 const Finding& finding) {
  Node body = Node::Map{{"status", event.problem ? "problem" : "ok"},
                        {"step", event.step},
                        {"check_status", status_name(finding.status)},
                        {"value", finding.value},
                        {"message", finding.message.text()}};
  // A re-run after a repair ends an alarm at the very time at which it began. Both events happened, so both are kept.
  if (Node earlier = latest_record(store, series.id, kind::k_event, name, {event.time, event.time});
      !earlier.is_null()) {
    body.entry("earlier") = earlier["earlier"];
    earlier.erase("earlier");
    body.entry("earlier").push(earlier);
  }
  const Record record{kind::k_event, name, event.time, strict_json(body)};
  store.put_record(series.id, record);
  return event_node(series, record, body);
}

}  // namespace

Node::List raise_events(Store& store, const AlarmKey& key, std::span<const Finding> findings, Timestamp until) {
  const std::string name = check_key(key.suite, key.check);
  const SeriesId id = key.series.id;
  until = std::max(until, findings.back().time);
  std::vector<Record> stored = store.records(id, kind::k_event, name, before(findings.front().time), 1);
  for (Record& record : store.records(id, kind::k_event, name, {findings.front().time, until}, k_all))
    stored.push_back(std::move(record));
  Alarm alarm;
  Node::List raised;
  auto next = stored.begin();
  const auto observe = [&](const Finding& finding, Timestamp time) {
    for (; next != stored.end() && next->time <= time; ++next) {
      const Node body = parse_json(next->body);
      alarm.resume_from({next->time, body["status"] == "problem", static_cast<int>(body["step"].number())});
    }
    // An alarm that was raised after this time is not ended by it.
    if (finding.status == Status::learning || (finding.status == Status::pass && next != stored.end())) return;
    if (const auto event = alarm.observe(time, finding.status != Status::pass, finding.restraint))
      raised.push_back(store_event(store, key.series, name, *event, finding));
  };
  for (const Finding& finding : findings) observe(finding, finding.time);
  // A point that came late is older than the alarm about its absence, and still ends it.
  if (next != stored.end() && findings.back().status == Status::pass) observe(findings.back(), stored.back().time);
  return raised;
}

Node::List list_events(Store& store, const HistoryQuery& query) {
  std::vector<std::pair<Timestamp, Node>> found;
  // A source that could not be read has its alarm on the run's series, which has no metric.
  for (const Series& series :
       query.metrics.empty() ? store.find_series(nullptr, query.tags) : matching_series(store, query)) {
    for (const Record& record : store.records(series.id, kind::k_event, {}, query.range, query.last)) {
      const Node body = parse_json(record.body);
      for (const Node& earlier : body["earlier"].list())
        found.emplace_back(record.time, event_node(series, record, earlier));
      found.emplace_back(record.time, event_node(series, record, body));
    }
  }
  std::ranges::stable_sort(found, {}, &std::pair<Timestamp, Node>::first);
  Node::List events;
  for (auto& [time, event] : found) events.push_back(std::move(event));
  return events;
}

}  // namespace tidemark
