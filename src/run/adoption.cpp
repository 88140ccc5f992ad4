#include "run/adoption.hpp"

#include <algorithm>
#include <map>

#include "repository/roster.hpp"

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
    if (is_only_twin) {
      inherit(check, std::ranges::find(went, check->base_key, &Roster::Entry::base_key));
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

}  // namespace

void adopt_history(Suite& suite, Timestamp time, Ledger& ledger) {
  const Roster stored = ledger.latest<Roster>(ledger.run_series(suite.tags), suite.name)
                            .value_or(Roster{.suite = suite.name, .begun = time});
  give_way_to_other_files(suite, stored, ledger);
  Roster present = stored;
  present.checks = present_checks(suite, stored, ledger);
  if (present.checks == stored.checks) return;
  hand_over_all(suite, find_heirs(suite, stored, present), ledger);
  for (const Roster::Entry& old : stored.checks) {
    const Roster::Entry* now = present.find(old.key);
    if (now == nullptr || now->metric != old.metric || now->by != old.by) present.gone.push_back(old);
  }
  ledger.put(ledger.add_run_series(suite.tags), present);
}

}  // namespace tidemark
