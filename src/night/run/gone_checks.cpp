#include "night/run/gone_checks.hpp"

#include <algorithm>
#include <optional>

#include "history/ledger/roster.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

/// The tags of this suite's runs that have more than ours, such as those for one environment. They have their own
/// alarms and webhooks.
std::vector<Tags> narrower_runs(const Suite& suite, const Ledger& ledger) {
  std::vector<Tags> found;
  const Metric no_metric;
  for (const Series& run : ledger.rows().find_series(&no_metric, suite.tags)) {
    if (run.tags != suite.tags && ledger.latest<Roster>(run.id, suite.name)) found.push_back(run.tags);
  }
  return found;
}

/// Whether what `check` said of the series will never be said again.
bool is_gone(const CheckId& check, const Series& series, const Roster& roster, const Suite& suite, Timestamp time) {
  if (check.suite != suite.name) return false;
  const std::string metric = Metric::named(series.metric).key();
  const Roster::Entry* now = roster.find(check.key);
  if (now != nullptr && (now->metric.empty() || now->metric == metric)) {
    // A named check keeps its id when its segments change.
    const auto had_the_segment = [&](const Roster::Entry& old) {
      return old.key == check.key && !old.by.empty() && is_segment(series.tags, suite.tags, old.by);
    };
    return !is_segment(series.tags, suite.tags, now->by) && std::ranges::any_of(roster.gone, had_the_segment);
  }
  if (now != nullptr || std::ranges::count(roster.gone, check.key, &Roster::Entry::key) > 0) return true;
  // No roster knows it, so it may be another file's that has yet to run. Each gets until the next period to say so.
  return time != roster.begun || std::ranges::count(roster.checks, metric, &Roster::Entry::metric) > 0;
}

}  // namespace

void withdraw_gone_checks(const Suite& suite, Timestamp time, Ledger& ledger, Alarms& alarms) {
  std::optional<Roster> roster = ledger.latest<Roster>(ledger.run_series(suite.tags), suite.name);
  if (!roster || (roster->gone.empty() && !roster->begun)) return;
  const std::vector<Tags> others = narrower_runs(suite, ledger);
  for (const Series& series : matching_series(ledger.rows(), {.tags = suite.tags})) {
    if (std::ranges::any_of(others, [&](const Tags& tags) { return has_tags(series.tags, tags); })) continue;
    for (const StoredVerdict& verdict : ledger.rows().verdicts(series.id, {time, time})) {
      if (is_gone(verdict.check, series, *roster, suite, time)) ledger.erase(series.id, verdict);
    }
    for (const AlarmEvent& alarm : open_alarms(ledger, series.id)) {
      if (!is_gone(alarm.check, series, *roster, suite, time)) continue;
      alarms.close({alarm.check, alarm.latest.check_name, series}, std::max(time, alarm.time),
                   "the suite no longer has this check");
    }
  }
  roster->gone.clear();
  if (time != roster->begun) roster->begun.reset();
  ledger.put(ledger.add_run_series(suite.tags), *roster);
}

}  // namespace tidemark
