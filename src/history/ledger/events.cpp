#include "history/ledger/events.hpp"

#include <algorithm>
#include <cmath>

#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {

Node event_node(const ListedEvent& event) {
  return Node::Map{{"time", iso_time(event.time)},
                   {"suite", event.suite},
                   {"check", event.said.check_name},
                   {"metric", event.series.metric},
                   {"tags", tags_to_node(event.series.tags)},
                   {"status", event.said.problem ? "problem" : "ok"},
                   {"step", event.said.step},
                   {"check_status", status_name(event.said.check_status)},
                   {"value", std::isfinite(event.said.value) ? Node{event.said.value} : Node{}},
                   {"message", event.said.message}};
}

std::vector<ListedEvent> list_events(const Ledger& ledger, const HistoryQuery& query) {
  std::vector<ListedEvent> found;
  // A source that could not be read has its alarm on the run's series, which has no metric.
  for (const Series& series :
       query.metrics.empty() ? ledger.rows().find_series(nullptr, query.tags) : matching_series(ledger.rows(), query)) {
    for (AlarmEvent& event : ledger.all<AlarmEvent>(series.id, query.range, query.last)) {
      event.earlier.push_back(event.latest);
      for (Announcement& said : event.earlier)
        found.push_back({event.time, event.check.suite, {series.metric, series.tags}, std::move(said)});
    }
  }
  std::ranges::stable_sort(found, {}, &ListedEvent::time);
  return found;
}

}  // namespace tidemark
