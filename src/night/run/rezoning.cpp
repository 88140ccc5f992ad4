#include "night/run/rezoning.hpp"

#include <chrono>

#include "history/ledger/history.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/profiles.hpp"

namespace tidemark {
namespace {

using Move = std::function<Timestamp(Timestamp)>;

/// Times in cells are now read in the new zone too, and would seem older or younger than on the stored nights.
void move_times_of_cells(SeriesId series, const Move& moved, Ledger& ledger) {
  for (StoredNight& stored : ledger.named<StoredNight>(series, StoredNight::k_name)) {
    const double shift = std::chrono::duration<double>{moved(stored.night.time) - stored.night.time}.count();
    const auto move_table = [&](TableProfile& table) {
      for (ColumnProfile& column : table.columns) {
        if (!column.times) continue;
        for (double* time : {&column.times->early, &column.times->median, &column.times->newest}) *time += shift;
      }
    };
    move_table(stored.night.profile.table);
    for (auto& [segment, table] : stored.night.profile.segments) move_table(table);
    ledger.put(series, stored);
  }
}

/// Other suites may have records on the same series.
template <class R>
void move_records(SeriesId run, const std::string& suite, const Move& moved, Ledger& ledger) {
  std::vector<R> records = ledger.named<R>(run, suite);
  for (const R& record : records) ledger.erase(run, record);
  for (R& record : records) {
    record.time = moved(record.time);
    ledger.put(run, record);
  }
}

}  // namespace

void move_to_zone(const Suite& suite, const Zone& old, Ledger& ledger) {
  if (!suite.every || suite.every->nominal() < k_day) return;
  const Move moved = [&](Timestamp time) {
    // Records that have no time of their own lie at the epoch.
    const bool begins_a_period = time != Timestamp{} && old.period_start(time, *suite.every) == time;
    return begins_a_period ? suite.zone.instant(old.wall(time)) : time;
  };
  for (const Series& series : matching_series(ledger.rows(), {.tags = suite.tags})) {
    if (!ledger.latest<Owner>(series.id, suite.name)) continue;
    move_times_of_cells(series.id, moved, ledger);
    ledger.move_in_time(series.id, moved);
  }
  if (const std::optional<SeriesId> run = ledger.run_series(suite.tags)) {
    move_records<IncidentNight>(*run, suite.name, moved, ledger);
    move_records<Labels>(*run, suite.name, moved, ledger);
  }
}

}  // namespace tidemark
