#include "night/run/adoption.hpp"

#include <algorithm>
#include <map>

#include "history/ledger/history.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/roster.hpp"
#include "history/ledger/suite_key.hpp"
#include "logic/model/tags.hpp"
#include "night/run/rezoning.hpp"

namespace tidemark {
namespace {

/// Each check that takes over rows, by the id that those have now.
using Heirs = std::map<CheckId, const Check*>;

void give_way_to_other_files(Suite& suite, const Roster& stored, const Ledger& ledger) {
  for (Check& check : suite.checks) {
    const Roster::Entry* holder = stored.find(check.id.key);
    if (holder != nullptr && holder->name != check.name && ledger.is_another_file(holder->file, suite.file))
      break_tie(check);
  }
}

/// The suite's checks, and those that other files of its name still have.
std::vector<Roster::Entry> present_checks(const Suite& suite, const Roster& stored, const Ledger& ledger) {
  std::map<std::string, Roster::Entry> by_key;
  for (const Check& check : suite.checks) {
    by_key[check.id.key] = {check.id.key,
                            check.base_key,
                            check.name,
                            check.watch() != nullptr ? "" : check.metric().key(),
                            check.by,
                            ledger.stored_path(suite.file),
                            suite.owner_of(check)};
  }
  for (const Roster::Entry& entry : stored.checks) {
    if (ledger.is_another_file(entry.file, suite.file)) by_key.try_emplace(entry.key, entry);
  }
  std::vector<Roster::Entry> entries;
  entries.reserve(by_key.size());
  for (auto& [key, entry] : by_key) entries.push_back(std::move(entry));
  return entries;
}

Heirs find_heirs(const Suite& suite, const Roster& stored, const Roster& present) {
  std::vector<const Check*> came;
  for (const Check& check : suite.checks) {
    if (stored.find(check.id.key) == nullptr) came.push_back(&check);
  }
  std::vector<Roster::Entry> went = stored.checks;
  std::erase_if(went, [&](const Roster::Entry& entry) { return present.find(entry.key) != nullptr; });

  Heirs heirs;
  const auto inherit = [&](const Check* check, std::vector<Roster::Entry>::iterator entry) {
    heirs[{suite.name, entry->key}] = check;
    went.erase(entry);
  };
  std::vector<const Check*> renamed;
  for (const Check* check : came) {
    const auto namesake = std::ranges::find(went, check->name, &Roster::Entry::name);
    if (namesake != went.end()) {
      inherit(check, namesake);
    } else {
      renamed.push_back(check);
    }
  }
  for (const Check* check : renamed) {
    const bool is_only_twin = std::ranges::count(renamed, check->base_key, &Check::base_key) == 1 &&
                              std::ranges::count(went, check->base_key, &Roster::Entry::base_key) == 1;
    const auto is_watch = [](const Check* one) { return one->watch() != nullptr; };
    const bool is_only_watch = is_watch(check) && std::ranges::count_if(renamed, is_watch) == 1 &&
                               std::ranges::count(went, "", &Roster::Entry::metric) == 1;
    const auto unnamed_self = std::ranges::find(went, default_name(*check), &Roster::Entry::name);
    if (is_only_twin) {
      inherit(check, std::ranges::find(went, check->base_key, &Roster::Entry::base_key));
    } else if (is_only_watch) {
      inherit(check, std::ranges::find(went, "", &Roster::Entry::metric));
    } else if (unnamed_self != went.end()) {
      inherit(check, unnamed_self);
    } else if (present.find(check->name) == nullptr) {
      heirs[{suite.name, check->name}] = check;
    }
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

/// Open incidents and their acknowledgements go on under the new ids.
void hand_over_incidents(const Suite& suite, const Heirs& heirs, SeriesId run, Ledger& ledger) {
  const auto hand_over_failures = [&](Failures& failures) {
    bool has_changed = false;
    for (Failure& failure : failures) {
      const auto heir = heirs.find(failure.id.check);
      if (heir == heirs.end()) continue;
      failure.id.check = heir->second->id;
      has_changed = true;
    }
    return has_changed;
  };
  for (IncidentNight& night : ledger.named<IncidentNight>(run, suite.name)) {
    bool has_changed = false;
    for (Incident& incident : night.incidents.open) has_changed = hand_over_failures(incident.failures) || has_changed;
    if (has_changed) ledger.put(run, night);
  }
  for (StoredAcknowledgement& stored : ledger.all<StoredAcknowledgement>(run)) {
    if (hand_over_failures(stored.acknowledgement.failures)) ledger.put(run, stored);
  }
}

/// A watch's signals may be on any series.
std::vector<Series> series_of_heirs(const Suite& suite, const Heirs& heirs, const Ledger& ledger) {
  std::map<std::string, const Metric*> metrics;
  for (const auto& [old_id, check] : heirs) {
    if (check->watch() != nullptr) return matching_series(ledger.rows(), {.tags = suite.tags});
    metrics[check->metric().key()] = &check->metric();
    for (const Leaf* leaf : check->condition.leaves()) metrics[leaf->metric.key()] = &leaf->metric;
  }
  std::vector<Series> found;
  for (const auto& [key, metric] : metrics)
    std::ranges::move(ledger.rows().find_series(metric, suite.tags), std::back_inserter(found));
  return found;
}

void hand_over_all(const Suite& suite, const Heirs& heirs, Ledger& ledger) {
  const auto own_check = [](auto& row) -> CheckId& { return row.check; };
  const auto cursors_check = [](auto& cursor) -> CheckId& { return cursor.id.check; };
  for (const Series& series : series_of_heirs(suite, heirs, ledger)) {
    hand_over(ledger.rows().verdicts(series.id, {}), own_check, heirs, series.id, ledger);
    hand_over(ledger.all<AlarmEvent>(series.id), own_check, heirs, series.id, ledger);
    hand_over(ledger.all<Cursor>(series.id), cursors_check, heirs, series.id, ledger);
  }
  const std::optional<SeriesId> run = ledger.run_series(suite.tags);
  if (!run || heirs.empty()) return;
  hand_over(ledger.all<PatternCursor>(run), cursors_check, heirs, *run, ledger);
  hand_over_incidents(suite, heirs, *run, ledger);
}

/// A watch keeps the series that it first got, whatever its place in the suite and its name become.
void place_watches(Suite& suite, const Heirs& heirs, Roster& roster, const Ledger& ledger) {
  for (const auto& [old_id, check] : heirs) {
    auto series = roster.watches.extract(old_id.key);
    if (series) roster.watches[check->id.key] = series.mapped();
  }
  for (Check& check : suite.checks) {
    auto* watch = std::get_if<Watch>(&check.condition.form);
    if (watch == nullptr) continue;
    watch->metric = Metric::named(roster.place_watch(check.id.key, check.name, ledger, suite.tags));
  }
}

/// Those that a release stored under the private cell itself.
void rename_private_segments(const Suite& suite, Ledger& ledger) {
  for (const Check& check : suite.checks) {
    if (check.by.empty()) continue;
    for (const Series& series : ledger.rows().find_series(&check.metric(), suite.tags)) {
      if (!is_segment(series.tags, suite.tags, check.by)) continue;
      Tags tags = series.tags;
      for (const std::string& column : check.by) tags[column] = suite.pseudonyms.of(column, tags[column]);
      if (tags != series.tags) ledger.move_rows(series.id, ledger.add_series(check.metric(), tags));
    }
  }
}

}  // namespace

void adopt_history(Suite& suite, Timestamp time, Ledger& ledger) {
  suite.pseudonyms = Pseudonyms{find_or_make_key(ledger, suite.name)};
  rename_private_segments(suite, ledger);
  const Roster stored = ledger.latest<Roster>(ledger.run_series(suite.tags), suite.name)
                            .value_or(Roster{.suite = suite.name, .begun = time});
  give_way_to_other_files(suite, stored, ledger);
  Roster present = stored;
  for (const Roster::Entry& entry : stored.checks) {
    if (entry.metric.empty()) present.place_watch(entry.key, entry.name, ledger, suite.tags);
  }
  present.checks = present_checks(suite, stored, ledger);
  const Heirs heirs = find_heirs(suite, stored, present);
  place_watches(suite, heirs, present, ledger);
  present.zone = suite.zone.name();
  if (present.source.empty()) present.source = suite.source_name;
  if (present == stored) return;
  if (present.zone != stored.zone) move_to_zone(suite, Zone{stored.zone, {}}, ledger);
  hand_over_all(suite, heirs, ledger);
  for (const Roster::Entry& old : stored.checks) {
    const Roster::Entry* now = present.find(old.key);
    if (now == nullptr || now->metric != old.metric || now->by != old.by) present.gone.push_back(old);
  }
  ledger.put(ledger.add_run_series(suite.tags), present);
}

}  // namespace tidemark
