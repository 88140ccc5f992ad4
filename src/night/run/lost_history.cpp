#include "night/run/lost_history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/watch/forecast.hpp"

namespace tidemark {

std::optional<Error> lost_history(const Run& run, const Ledger& ledger) {
  const Suite& suite = *run.suite;
  const bool is_new_table = !suite.table.empty() && !suite.per_table.contains(suite.table);
  if (!suite.history_begins || is_new_table || run.unreadable || run.is_day_off) return std::nullopt;
  const Duration step = suite.schedule().step();
  constexpr int k_nights = k_nights_to_learn;
  const TimeRange earlier{.to = std::max(suite.zone.add(*suite.history_begins, step, k_nights),
                                         suite.zone.add(run.time.time, step, -k_nights))};
  if (run.time.time <= earlier.to) return std::nullopt;

  const std::optional<SeriesId> runs = ledger.run_series(suite.tags);
  if (ledger.latest<IncidentNight>(runs, suite.name, earlier)) return std::nullopt;
  // A backfill leaves only points.
  for (const Check& check : suite.checks) {
    const std::optional<SeriesId> series = ledger.rows().series_id(check.metric(), suite.tags);
    if (series && !ledger.rows().points(*series, earlier, 1).empty()) return std::nullopt;
  }
  return Error{
      {suite.file},
      fmt::format("its history is lost: it should reach back to {}, but the repository has under {} nights of it",
                  suite.zone.brief(*suite.history_begins), k_nights),
      "name the repository that has it with --repo or TIDEMARK_REPO; to start anew, set since: " +
          suite.zone.brief(suite.zone.period_start(run.time.time, {.days = 1}))};
}

std::optional<Error> stalled_folder(const Run& run) {
  const Suite& suite = *run.suite;
  if (!suite.folder || run.time.is_given) return std::nullopt;
  const Timestamp first_seen = run.incidents.night().first_ran.value();
  if (run.time.clock <= first_seen + suite.folder->longest_gap + suite.every.value().nominal() / 2) return std::nullopt;
  return Error{
      {suite.file},
      fmt::format("no file has come after that of {}, which was first judged on {}", suite.zone.brief(run.time.time),
                  suite.zone.brief(suite.zone.period_start(first_seen, {.days = 1}))),
      "if the feed has ended, judge its last night with --at"};
}

}  // namespace tidemark
