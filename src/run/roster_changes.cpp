#include "run/roster_changes.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/tags.hpp"
#include "repository/roster.hpp"

namespace tidemark {
namespace {

/// By the old id.
using Heirs = std::map<CheckId, const Check*>;

std::optional<Roster> stored_roster(const Suite& suite, const Ledger& ledger) {
  return ledger.latest<Roster>(ledger.run_series(suite.tags), suite.name);
}

/// The suite's checks, and those that other files of its name still have.
std::vector<Roster::Entry> present_checks(const Suite& suite, const Roster& before, const Ledger& ledger) {
  std::vector<Roster::Entry> entries;
  std::set<std::string> keys;
  for (const Check& check : suite.checks) {
    entries.push_back({check.id.key, check.name, check.metric().key(), check.by, ledger.stored_path(suite.file)});
    keys.insert(check.id.key);
  }
  for (const Roster::Entry& entry : before.checks) {
    if (!keys.contains(entry.key) && ledger.is_another_file(entry.file, suite.file)) entries.push_back(entry);
  }
  std::ranges::sort(entries, {}, &Roster::Entry::key);
  return entries;
}

Heirs find_heirs(const Suite& suite, const Roster& before, const std::vector<Roster::Entry>& present) {
  const auto has_key = [](const std::vector<Roster::Entry>& entries, const std::string& key) {
    return std::ranges::binary_search(entries, key, {}, &Roster::Entry::key);
  };
  Heirs heirs;
  for (const Check& check : suite.checks) {
    if (has_key(before.checks, check.id.key)) continue;
    const auto namesake = std::ranges::find(before.checks, check.name, &Roster::Entry::name);
    const std::string& old_key = namesake != before.checks.end() ? namesake->key : check.name;
    if (!has_key(present, old_key)) heirs[{suite.name, old_key}] = &check;
  }
  return heirs;
}

/// Stores each row that has an heir again, under that one's id.
template <class Row, class IdOf>
void hand_over(std::vector<Row> rows, const IdOf& id_of, const Heirs& heirs, SeriesId series, Ledger& ledger) {
  for (Row& row : rows) {
    const auto heir = heirs.find(id_of(row));
    if (heir == heirs.end()) continue;
    ledger.erase(series, row);
    id_of(row) = heir->second->id;
    ledger.put(series, row);
  }
}

void hand_over_all(const Suite& suite, const Heirs& heirs, Ledger& ledger) {
  const auto own_check = [](auto& row) -> CheckId& { return row.check; };
  const auto cursors_check = [](auto& cursor) -> CheckId& { return cursor.id.check; };
  std::map<std::string, const Metric*> metrics;
  for (const auto& [old_id, check] : heirs) {
    metrics[check->metric().key()] = &check->metric();
    for (const Leaf* leaf : check->condition.leaves()) metrics[leaf->metric.key()] = &leaf->metric;
  }
  for (const auto& [key, metric] : metrics) {
    for (const Series& series : ledger.rows().find_series(metric, suite.tags)) {
      hand_over(ledger.rows().verdicts(series.id, {}), own_check, heirs, series.id, ledger);
      hand_over(ledger.all<AlarmEvent>(series.id), own_check, heirs, series.id, ledger);
      hand_over(ledger.all<Cursor>(series.id), cursors_check, heirs, series.id, ledger);
    }
  }
  if (const auto run = ledger.run_series(suite.tags); run && !heirs.empty())
    hand_over(ledger.all<PatternCursor>(run), cursors_check, heirs, *run, ledger);
}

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

bool is_still_judged(const AlarmEvent& alarm, const Series& series, const Roster& roster, const Suite& suite) {
  const auto entry = std::ranges::find(roster.checks, alarm.check.key, &Roster::Entry::key);
  if (entry == roster.checks.end() || entry->metric != Metric::named(series.metric).key()) return false;
  // A named check keeps its id when its segments change.
  const auto is_of_old_segment = [&](const Names& by) {
    return by != entry->by && is_segment(series.tags, suite.tags, by);
  };
  return series.tags == suite.tags || is_segment(series.tags, suite.tags, entry->by) ||
         std::ranges::none_of(roster.earlier_segments, is_of_old_segment);
}

}  // namespace

void adopt_history(const Suite& suite, Ledger& ledger) {
  const Roster before = stored_roster(suite, ledger).value_or(Roster{});
  Roster after{suite.name, present_checks(suite, before, ledger), before.earlier_segments};
  if (after.checks == before.checks) return;
  hand_over_all(suite, find_heirs(suite, before, after.checks), ledger);
  const auto stays = [&](const Roster::Entry& old) {
    return std::ranges::any_of(after.checks, [&](const Roster::Entry& now) {
      return now.key == old.key && now.metric == old.metric && now.by == old.by;
    });
  };
  after.swept = before.swept && std::ranges::all_of(before.checks, stays);
  for (const Roster::Entry& old : before.checks) {
    if (!old.by.empty() && !stays(old)) after.earlier_segments.push_back(old.by);
  }
  ledger.put(ledger.add_run_series(suite.tags), after);
}

void close_alarms_of_gone_checks(const Suite& suite, Timestamp time, Ledger& ledger, Alarms& alarms) {
  std::optional<Roster> roster = stored_roster(suite, ledger);
  if (!roster || roster->swept) return;
  const std::vector<Tags> others = narrower_runs(suite, ledger);
  for (const Series& series : matching_series(ledger.rows(), {.tags = suite.tags})) {
    if (std::ranges::any_of(others, [&](const Tags& tags) { return has_tags(series.tags, tags); })) continue;
    for (const AlarmEvent& alarm : open_alarms(ledger, series.id)) {
      if (alarm.check.suite != suite.name || is_still_judged(alarm, series, *roster, suite)) continue;
      alarms.close({alarm.check, alarm.latest.check_name, series}, std::max(time, alarm.time),
                   "the suite no longer has this check");
    }
  }
  roster->swept = true;
  roster->earlier_segments.clear();
  ledger.put(ledger.add_run_series(suite.tags), *roster);
}

}  // namespace tidemark
