#include "history/ledger/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "logic/model/tags.hpp"

namespace tidemark {

const StoredVerdict* HistoryEntry::worst_verdict() const {
  return verdicts.empty() ? nullptr : &*std::ranges::max_element(verdicts, {}, &StoredVerdict::status);
}

std::vector<Point> finite_points(const std::vector<StoredPoint>& points) {
  std::vector<Point> finite;
  finite.reserve(points.size());
  for (const StoredPoint& point : points) {
    if (std::isfinite(point.value)) finite.push_back({point.time, point.value});
  }
  return finite;
}

std::vector<AlarmEvent> open_alarms(const Ledger& ledger, SeriesId series) {
  std::map<CheckId, AlarmEvent> newest;
  for (const AlarmEvent& event : ledger.all<AlarmEvent>(series)) newest[event.check] = event;
  std::vector<AlarmEvent> open;
  for (auto& [check, event] : newest) {
    if (event.latest.problem) open.push_back(std::move(event));
  }
  return open;
}

std::vector<Series> matching_series(StoreReader& store, const HistoryQuery& query) {
  std::vector<Series> found;
  if (query.metrics.empty()) found = store.find_series(nullptr, query.tags);
  std::set<std::string> seen;
  for (const Metric& metric : query.metrics) {
    if (!seen.insert(metric.key()).second) continue;
    for (Series& series : store.find_series(&metric, query.tags)) found.push_back(std::move(series));
  }
  std::erase_if(
      found, [&](const Series& series) { return series.metric.empty() || (query.exact && series.tags != query.tags); });
  return found;
}

std::map<Timestamp, HistoryEntry> entries_of(const Ledger& ledger, SeriesId series, const HistoryQuery& query) {
  StoreReader& store = ledger.rows();
  std::map<Timestamp, HistoryEntry> entries;
  TimeRange range = query.range;
  for (StoredPoint& point : store.points(series, range, query.last)) entries[point.time].point = std::move(point);
  if (query.last != k_all && entries.size() == query.last) range.from = entries.begin()->first;
  for (StoredVerdict& verdict : store.verdicts(series, range))
    entries[verdict.time].verdicts.push_back(std::move(verdict));
  for (const Mark& mark : ledger.all<Mark>(series, range)) entries[mark.time].marks.push_back(mark_name(mark.kind));
  while (query.last != k_all && entries.size() > query.last) entries.erase(entries.begin());
  return entries;
}

Tags labels_at(const Ledger& ledger, const Tags& tags, Timestamp time) {
  Tags labels;
  const Metric no_metric;
  for (const Series& run : ledger.rows().find_series(&no_metric, {})) {
    if (!has_tags(tags, run.tags)) continue;
    for (const Labels& each : ledger.all<Labels>(run.id, {time, time})) labels = merged(labels, each.labels);
  }
  return labels;
}

SeriesHistory read_history(const Ledger& ledger, const HistoryQuery& query) {
  StoreReader& store = ledger.rows();
  SeriesHistory history{matching_series(store, query), {}};
  std::map<Timestamp, std::vector<std::pair<Tags, Tags>>> runs;  // Each run's tags and labels.
  const Metric no_metric;
  for (const Series& run : store.find_series(&no_metric, {})) {
    for (const Labels& each : ledger.all<Labels>(run.id, query.range))
      runs[each.time].emplace_back(run.tags, each.labels);
  }
  for (std::size_t i = 0; i < history.series.size(); ++i) {
    for (auto& [time, entry] : entries_of(ledger, history.series[i].id, query)) {
      entry.series = i;
      entry.point.time = time;
      if (const auto at_time = runs.find(time); at_time != runs.end()) {
        for (const auto& [tags, labels] : at_time->second) {
          if (has_tags(history.series[i].tags, tags)) entry.labels = merged(entry.labels, labels);
        }
      }
      history.entries.push_back(std::move(entry));
    }
  }
  std::ranges::stable_sort(history.entries, {}, [](const HistoryEntry& entry) { return entry.point.time; });
  return history;
}

}  // namespace tidemark
