#include "front/app/table_rename.hpp"

#include "history/ledger/profiles.hpp"
#include "history/ledger/roster.hpp"

namespace tidemark {
namespace {

Roster roster_of(const SuiteRuns& runs, const Ledger& ledger) {
  return ledger.latest<Roster>(runs.series.id, runs.newest.suite).value();
}

/// That of its first watch. Nothing without one.
std::optional<SeriesId> watch_series_of(const SuiteRuns& runs, const Ledger& ledger) {
  const Tags watches = roster_of(runs, ledger).watches;
  return watches.empty() ? std::nullopt
                         : ledger.rows().series_id(Metric::named(watches.begin()->second), runs.series.tags);
}

/// On its last night with rows.
std::set<std::string> last_columns(std::optional<SeriesId> watch, const Ledger& ledger) {
  constexpr std::size_t k_nights_looked_at = 14;
  std::set<std::string> names;
  for (const StoredNight& stored : ledger.named<StoredNight>(watch, StoredNight::k_name, {}, k_nights_looked_at)) {
    if (stored.night.profile.table.rows > 0) names.clear();
    for (const ColumnProfile& column : stored.night.profile.table.columns) names.insert(lower(column.name));
  }
  return names;
}

}  // namespace

std::optional<std::string> accept_table_rename(const SuiteRuns& gone, Timestamp since,
                                               const std::vector<SuiteRuns>& all, Ledger& ledger) {
  const std::set<std::string> columns = last_columns(watch_series_of(gone, ledger), ledger);
  std::vector<const SuiteRuns*> heirs;
  for (const SuiteRuns& runs : all) {
    if (&runs == &gone || !runs.series.tags.contains(k_table_tag) ||
        merged(runs.series.tags, {{k_table_tag, gone.series.tags.at(k_table_tag)}}) != gone.series.tags)
      continue;
    const std::optional<SeriesId> watch = watch_series_of(runs, ledger);
    if (watch && !columns.empty() && ledger.rows().points(*watch, before(since), 1).empty() &&
        last_columns(watch, ledger) == columns)
      heirs.push_back(&runs);
  }
  if (heirs.size() != 1) return std::nullopt;

  const SuiteRuns& heir = *heirs[0];
  const std::string& name = heir.series.tags.at(k_table_tag);
  // Those nights were measured without what per_table says of the old name.
  const SeriesId watch = watch_series_of(heir, ledger).value();
  for (const StoredPoint& night : ledger.rows().points(watch, {}, k_all))
    ledger.put(watch, Mark{.kind = MarkKind::exclude, .time = night.time});
  Roster roster = roster_of(heir, ledger);
  roster.former_tables = roster_of(gone, ledger).former_tables;
  roster.former_tables.push_back(gone.series.tags.at(k_table_tag));
  for (const Series& series : ledger.rows().find_series(nullptr, gone.series.tags)) {
    const Tags tags = merged(series.tags, {{k_table_tag, name}});
    ledger.move_rows(series.id, series.metric.empty() ? ledger.add_run_series(tags)
                                                      : ledger.add_series(Metric::named(series.metric), tags));
  }
  ledger.put(heir.series.id, roster);
  return name;
}

}  // namespace tidemark
