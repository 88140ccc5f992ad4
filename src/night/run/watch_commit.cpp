#include "night/run/watch_commit.hpp"

#include <optional>
#include <set>

#include "history/ledger/profiles.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {

void save_watched_night(const WatchChanges& changes, const Suite& suite, Ledger& ledger) {
  const Timestamp time = changes.night.time;
  for (const auto& [metric, series] : changes.points)
    ledger.put_points(ledger.claim(metric, series.tags, suite.claimant(), time), series.points);
  const SeriesId own = ledger.add_series(changes.watch->metric, suite.tags);
  ledger.put(own, StoredNight::sealing(changes.night, suite.pseudonyms.key()));
  if (const std::optional<KeyProfile>& keys = changes.night.profile.keys) {
    ledger.put(own, StoredKeys::sealing(time, *keys, suite.pseudonyms.key()));
  } else {
    ledger.erase(own, StoredKeys{time});
  }
}

void withdraw_recovered_signals(const CheckContext& context, const CheckOutcome& outcome, Ledger& ledger,
                                Alarms& alarms) {
  const Check& check = context.check;
  const Timestamp time = context.run.time;
  std::set<std::pair<std::string, Tags>> out;
  for (const Timeline& timeline : outcome.timelines) out.emplace(metric_of(check, timeline).key(), timeline.tags);
  const std::string alarm_name = record_name(check.id);
  for (const Series& series : watched_series(ledger, context.suite, check.watch()->rule)) {
    const std::optional<AlarmEvent> alarm = ledger.latest<AlarmEvent>(series.id, alarm_name, {.to = time});
    const bool is_own = series.metric == check.metric().text();
    if (!alarm && !is_own) continue;
    const Metric metric = Metric::named(series.metric);
    if (out.contains({metric.key(), series.tags})) continue;
    for (const StoredVerdict& stale : ledger.rows().verdicts(series.id, {time, time})) {
      if (stale.check != check.id) continue;
      ledger.erase(series.id, stale);
      ledger.drop_point(series.id, time);
    }
    if (!alarm || !alarm->latest.problem || (!outcome.saw_columns && is_signal_of_columns(series.metric))) continue;
    const Finding recovered{.time = time, .message = is_own ? "it has judged the night" : "it is as usual again"};
    if (!is_own) ledger.put(series.id, verdict_of(check, recovered));
    alarms.observe({check.id, check.name, series}, {&recovered, 1});
  }
}

}  // namespace tidemark
