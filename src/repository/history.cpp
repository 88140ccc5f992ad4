#include "repository/history.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/json.hpp"
#include "core/tags.hpp"
#include "repository/records.hpp"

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

void withdraw_passes(Store& store, SeriesId series, std::span<const Point> points) {
  if (points.empty()) return;
  const auto is_outdated = [&](const StoredVerdict& verdict) {
    const auto point = std::ranges::lower_bound(points, verdict.time, {}, &Point::time);
    if (verdict.status != Status::pass || point->time != verdict.time ||
        !(point->value < verdict.lower || point->value > verdict.upper))
      return false;
    const std::vector<StoredPoint> judged = store.points(series, {verdict.time, verdict.time}, 1);
    return !judged.empty() && judged[0].value != point->value;
  };
  for (const StoredVerdict& verdict : store.verdicts(series, {points.front().time, points.back().time})) {
    if (!is_outdated(verdict)) continue;
    const TimeRange then{verdict.time, verdict.time};
    std::vector<StoredVerdict> kept = store.verdicts(series, then);
    std::erase_if(kept, is_outdated);
    store.erase_verdicts(series, then);
    for (const StoredVerdict& other : kept) store.put_verdict(series, other);
  }
}

std::vector<Series> matching_series(Store& store, const HistoryQuery& query) {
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

std::map<Timestamp, HistoryEntry> entries_of(Store& store, SeriesId series, const HistoryQuery& query) {
  std::map<Timestamp, HistoryEntry> entries;
  TimeRange range = query.range;
  for (StoredPoint& point : store.points(series, range, query.last)) entries[point.time].point = std::move(point);
  if (query.last != k_all && entries.size() == query.last) range.from = entries.begin()->first;
  for (StoredVerdict& verdict : store.verdicts(series, range))
    entries[verdict.time].verdicts.push_back(std::move(verdict));
  for (const Record& mark : store.records(series, kind::k_mark, {}, range, k_all))
    entries[mark.time].marks.push_back(mark.name);
  while (query.last != k_all && entries.size() > query.last) entries.erase(entries.begin());
  return entries;
}

History read_history(Store& store, const HistoryQuery& query) {
  History history{matching_series(store, query), {}};
  std::map<Timestamp, std::vector<std::pair<Tags, Tags>>> runs;  // Each run's tags and labels.
  const Metric no_metric;
  for (const Series& run : store.find_series(&no_metric, {})) {
    for (const Record& labels : store.records(run.id, kind::k_labels, {}, query.range, k_all)) {
      runs[labels.time].emplace_back(run.tags, tags_from_node(parse_json(labels.body)));
    }
  }
  for (std::size_t i = 0; i < history.series.size(); ++i) {
    for (auto& [time, entry] : entries_of(store, history.series[i].id, query)) {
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
