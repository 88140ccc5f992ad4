#include "verify/events.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/records.hpp"

namespace tidemark {
namespace {

Node event_node(const Series& series, const Record& record) {
  const Node key = parse_json(record.name);
  Node event = Node::Map{{"time", iso_time(record.time)},
                         {"suite", key.list().at(0)},
                         {"check", key.list().at(1)},
                         {"metric", series.metric},
                         {"tags", tags_to_node(series.tags)}};
  const Node body = parse_json(record.body);
  for (const auto& [name, value] : body.map()) event.entry(name) = value;
  return event;
}

}  // namespace

Node::List raise_events(Store& store, const AlarmKey& key, std::span<const Finding> findings) {
  const std::string name = check_key(key.suite, key.check);
  const SeriesId id = key.series.id;
  std::vector<Record> stored = store.records(id, kind::k_event, name, before(findings.front().time), 1);
  for (Record& record : store.records(id, kind::k_event, name, {findings.front().time, findings.back().time}, k_all))
    stored.push_back(std::move(record));
  Alarm alarm;
  Node::List raised;
  auto next = stored.begin();
  for (const Finding& finding : findings) {
    for (; next != stored.end() && next->time <= finding.time; ++next) {
      const Node body = parse_json(next->body);
      alarm.resume_from({next->time, body["status"] == "problem", static_cast<int>(body["step"].number())});
    }
    const auto event = finding.status == Status::learning
                           ? std::nullopt
                           : alarm.observe(finding.time, finding.status != Status::pass, finding.restraint);
    if (!event) continue;
    const Node body = Node::Map{{"status", event->problem ? "problem" : "ok"},
                                {"step", event->step},
                                {"level", status_name(finding.status)},
                                {"value", finding.value},
                                {"message", finding.message}};
    const Record record{kind::k_event, name, event->time, strict_json(body)};
    store.put_record(id, record);
    raised.push_back(event_node(key.series, record));
  }
  return raised;
}

Node::List list_events(Store& store, const HistoryQuery& query) {
  std::vector<std::pair<Timestamp, Node>> found;
  // A source that could not be read has its alarm on the run's series, which has no metric.
  for (const Series& series :
       query.metrics.empty() ? store.find_series(nullptr, query.tags) : matching_series(store, query)) {
    for (const Record& record : store.records(series.id, kind::k_event, {}, query.range, query.last))
      found.emplace_back(record.time, event_node(series, record));
  }
  std::ranges::stable_sort(found, {}, &std::pair<Timestamp, Node>::first);
  Node::List events;
  for (auto& [time, event] : found) events.push_back(std::move(event));
  return events;
}

}  // namespace tidemark
