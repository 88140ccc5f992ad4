#include "night/run/adoption.hpp"

#include <algorithm>
#include <map>

#include "history/ledger/history.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/roster.hpp"
#include "history/ledger/suite_key.hpp"
#include "logic/model/tags.hpp"
#include "night/run/private_series.hpp"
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
                            check.has_many_metrics() ? "" : check.metric().key(),
                            check.by,
                            ledger.stored_path(suite.file),
                            suite.owner_of(check),
                            check.scope()};
  }
  for (const Roster::Entry& entry : stored.checks) {
    if (ledger.is_another_file(entry.file, suite.file)) by_key.try_emplace(entry.key, entry);
  }
  std::vector<Roster::Entry> entries;
  entries.reserve(by_key.size());
  for (auto& [key, entry] : by_key) entries.push_back(std::move(entry));
  return entries;
}

/// A watch that looks at just what another did, and no longer does, is that one under a new name.
Heirs heirs_by_scope(const Suite& suite, const Roster& stored, const Roster& present) {
  const auto has_scope = [](const Roster& roster, const std::string& key, const std::string& scope) {
    return roster.find(key) != nullptr && roster.find(key)->scope == scope;
  };
  Heirs heirs;
  for (const Check& check : suite.checks) {
    const std::string& scope = present.find(check.id.key)->scope;
    if (scope.empty() || has_scope(stored, check.id.key, scope)) continue;
    const auto was = std::ranges::find_if(stored.checks, [&](const Roster::Entry& entry) {
      return entry.scope == scope && !has_scope(present, entry.key, scope) && !heirs.contains({suite.name, entry.key});
    });
    if (was != stored.checks.end()) heirs[{suite.name, was->key}] = &check;
  }
  return heirs;
}

Heirs find_heirs(const Suite& suite, const Roster& stored, const Roster& present) {
  Heirs heirs = heirs_by_scope(suite, stored, present);
  std::vector<const Check*> came;
  for (const Check& check : suite.checks) {
    if (stored.find(check.id.key) == nullptr && std::ranges::count(heirs, &check, &Heirs::value_type::second) == 0)
      came.push_back(&check);
  }
  std::vector<Roster::Entry> went = stored.checks;
  std::erase_if(went, [&](const Roster::Entry& entry) {
    return present.find(entry.key) != nullptr || heirs.contains({suite.name, entry.key});
  });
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
    const auto is_watch = [](const Check* one) { return one->has_many_metrics(); };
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
  std::erase_if(rows, [&](Row& row) { return !heirs.contains(id_of(row)); });
  // All go first, since two checks may have traded their ids.
  for (const Row& row : rows) ledger.erase(series, row);
  for (Row& row : rows) {
    id_of(row) = heirs.at(id_of(row))->id;
    ledger.put(series, row);
  }
}

/// A watch's signals may be on any series.
std::vector<Series> series_of_heirs(const Suite& suite, const Heirs& heirs, const Ledger& ledger) {
  std::map<std::string, const Metric*> metrics;
  for (const auto& [old_id, check] : heirs) {
    if (check->has_many_metrics()) return matching_series(ledger.rows(), {.tags = suite.tags});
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
  amend_failures(ledger, *run, suite.name, [&](Failure& failure) {
    const auto heir = heirs.find(failure.id.check);
    if (heir != heirs.end()) failure.id.check = heir->second->id;
  });
}

/// A watch keeps the series that it first got, whatever its place in the suite and its name become.
void place_watches(Suite& suite, const Heirs& heirs, Roster& roster, const Ledger& ledger) {
  Tags inherited;
  for (const auto& [old_id, check] : heirs) {
    if (auto series = roster.watches.extract(old_id.key)) inherited[check->id.key] = series.mapped();
  }
  for (const auto& [key, series] : inherited) {
    // The series of a watch that has lost its id to another stays taken, so that no third one learns from it.
    if (auto displaced = roster.watches.extract(key)) roster.watches["\n" + displaced.mapped()] = displaced.mapped();
    roster.watches[key] = series;
  }
  for (Check& check : suite.checks) {
    auto* watch = std::get_if<Watch>(&check.condition.form);
    if (watch == nullptr) continue;
    watch->metric = Metric::named(roster.place_watch(check.id.key, check.name, ledger, suite.tags));
  }
}

}  // namespace

void adopt_history(Suite& suite, Timestamp time, Ledger& ledger) {
  suite.pseudonyms = Pseudonyms{find_or_make_key(ledger, suite.name)};
  rename_private_series(suite, ledger);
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
