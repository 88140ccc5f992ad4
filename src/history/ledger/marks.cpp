#include "history/ledger/marks.hpp"

#include <optional>

namespace tidemark {

std::vector<Marked> set_marks(Ledger& ledger, const Mark& like, const HistoryQuery& series,
                              const std::optional<TimeRange>& at) {
  const MarkKind kind = like.kind;
  // A vanished segment goes on getting points of no rows, so only a mark on the newest one can retire it.
  const bool newest_only = !at || kind == MarkKind::retire;
  std::vector<Marked> marked;
  for (const Series& each : matching_series(ledger.rows(), series)) {
    std::vector<StoredPoint> points =
        newest_only ? ledger.rows().points(each.id, {}, 1) : ledger.rows().points(each.id, *at, k_all);
    if (kind == MarkKind::baseline && !points.empty()) points.resize(1);
    for (const StoredPoint& point : points) {
      marked.push_back({{each.metric, each.tags}, like});
      marked.back().mark.time = point.time;
      if (kind == MarkKind::baseline) marked.back().mark.through = ledger.rows().points(each.id, {}, 1)[0].time;
      ledger.put(each.id, marked.back().mark);
    }
  }
  return marked;
}

std::vector<Marked> clear_marks(Ledger& ledger, const HistoryQuery& series, TimeRange at) {
  std::vector<Marked> cleared;
  for (const Series& each : matching_series(ledger.rows(), series)) {
    for (const Mark& mark : ledger.all<Mark>(each.id, at)) {
      ledger.erase(each.id, mark);
      cleared.push_back({{each.metric, each.tags}, mark});
    }
  }
  return cleared;
}

Marks marks_on(const Ledger& ledger, std::optional<SeriesId> series) {
  Marks marks;
  for (const Mark& mark : ledger.all<Mark>(series)) {
    if (mark.kind == MarkKind::exclude) marks.excluded.push_back({mark.time, mark.time});
    if (mark.kind == MarkKind::baseline) marks.baselines.push_back({mark.time, mark.through});
  }
  return marks;
}

bool is_retired(const Ledger& ledger, SeriesId series, Timestamp until) {
  const std::optional<Mark> mark = ledger.latest<Mark>(series, mark_name(MarkKind::retire), {.to = until});
  return mark && ledger.rows().points(series, {mark->time + k_instant, until}, 1).empty();
}

}  // namespace tidemark
