#include "repository/marks.hpp"

#include "repository/records.hpp"

namespace tidemark {

std::vector<Marked> apply_mark(Store& store, const std::string& action, const HistoryQuery& series,
                               const std::optional<TimeRange>& at) {
  Transaction transaction{store, Access::write};
  std::vector<Marked> marked;
  for (const Series& each : matching_series(store, series)) {
    if (action == mark::k_clear) {
      for (const Record& record : store.records(each.id, kind::k_mark, {}, at.value_or(TimeRange{}), k_all)) {
        store.erase_record(each.id, record);
        marked.push_back({{each.metric, each.tags}, record.time, record.name});
      }
      continue;
    }
    // A vanished segment goes on getting points of no rows, so only a mark on the newest one can retire it.
    const bool newest_only = !at || action == mark::k_retire;
    std::vector<StoredPoint> points = newest_only ? store.points(each.id, {}, 1) : store.points(each.id, *at, k_all);
    if (action == mark::k_baseline && !points.empty()) points.resize(1);
    for (const StoredPoint& point : points) {
      store.put_record(each.id, {kind::k_mark, action, point.time});
      marked.push_back({{each.metric, each.tags}, point.time, action});
    }
  }
  transaction.commit();
  return marked;
}

bool is_retired(Store& store, SeriesId series, Timestamp until) {
  const std::vector<Record> marks = store.records(series, kind::k_mark, mark::k_retire, {.to = until}, 1);
  return !marks.empty() && store.points(series, {marks[0].time + k_instant, until}, 1).empty();
}

}  // namespace tidemark
