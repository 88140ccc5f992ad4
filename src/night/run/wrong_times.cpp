#include "night/run/wrong_times.hpp"

#include <algorithm>

#include "base/date_pattern.hpp"

namespace tidemark {
namespace {

bool reads_only_today(const Run& run) {
  const Suite& suite = *run.suite;
  if (!suite.source || suite.source->is_stand_in || suite.needs_source || !suite.time_column.empty()) return false;
  const DatabaseRows* rows = suite.source->database();
  const Files* files = suite.source->files();
  if (rows == nullptr && files == nullptr) return false;
  if (has_date(rows != nullptr ? rows->address.text() + rows->table + rows->query : files->path)) return false;
  const auto picks_by_time = [](const MeasuredFamily& measured) {
    return contains(measured.family.metric.key(), "run_time(");
  };
  return suite.source->reading.snapshot.empty() && std::ranges::none_of(run.changes.points, picks_by_time);
}

/// Whether the point would take the place of another value, which is not the series' newest.
bool replaces_the_past(const Metric& metric, const SeriesPoints& series, const Ledger& ledger) {
  const std::optional<SeriesId> id = ledger.rows().series_id(metric, series.tags);
  if (!id || series.points.empty()) return false;
  const StoredPoint& point = series.points[0];
  const std::vector<StoredPoint> then = ledger.rows().points(*id, {point.time, point.time}, 1);
  return !then.empty() && (Node{then[0].value} != Node{point.value} || then[0].structure != point.structure) &&
         ledger.rows().points(*id, {}, 1)[0].time > point.time;
}

bool replaces_the_past(const Changes& changes, const Ledger& ledger) {
  for (const auto& [family, all] : changes.points) {
    for (const SeriesPoints& series : all) {
      if (replaces_the_past(family.metric, series, ledger)) return true;
    }
  }
  for (const WatchChanges& watch : changes.watches) {
    for (const auto& [metric, series] : watch.points) {
      if (replaces_the_past(metric, series, ledger)) return true;
    }
  }
  return false;
}

}  // namespace

Names guard_past_period(const Run& run, const Ledger& ledger) {
  if (!run.time.is_given || !reads_only_today(run) || !replaces_the_past(run.changes, ledger)) return {};
  const Suite& suite = *run.suite;
  const std::string night = suite.zone.brief(run.time.time);
  if (suite.source->database() == nullptr)
    return {"the source has no date, so what it holds now has replaced the values of " + night};
  throw UsageError{{"--at"},
                   "the table has no date, so today's rows would replace what was measured on " + night,
                   "give the suite a time_column, or name that night's rows with --source"};
}

void withdraw_future_nights(const Run& run, Timestamp now, Ledger& ledger) {
  const std::optional<SeriesId> series = ledger.run_series(run.suite->tags);
  // A day ahead may be today in another zone.
  for (const IncidentNight& night :
       ledger.named<IncidentNight>(series, run.suite->name, {std::max(now, run.time.time) + k_day + k_instant}))
    ledger.erase(series.value(), night);
}

}  // namespace tidemark
