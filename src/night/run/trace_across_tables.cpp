#include <algorithm>

#include "logic/incident/origins.hpp"
#include "night/run/run.hpp"

namespace tidemark {
namespace {

TableNight table_night_of(const Run& run) {
  TableNight night{run.suite->table, &run.suite->facts};
  for (const IncidentView* view : run.incidents.seen()) {
    // One that has only grown keeps the cause that it has.
    if (view->incident.new_at == run.time.time && view->incident.spread.cause.empty())
      night.fresh.push_back(&view->incident);
  }
  for (const WatchChanges& watch : run.changes.watches) {
    for (const Breach& breach : watch.night.profile.breaches) {
      if (breach.form == BreachForm::parent_total) night.totals_in.insert(breach.parent);
    }
  }
  return night;
}

}  // namespace

void trace_across_tables(std::span<Run* const> runs) {
  const Lineage* lineage = runs.front()->suite->lineage.get();
  if (lineage == nullptr) return;
  std::vector<TableNight> tables;
  std::map<std::string, std::string> owners;
  for (const Run* run : runs) {
    tables.push_back(table_night_of(*run));
    owners[run->suite->table] = run->suite->owner;
  }
  std::map<std::string, IncidentSpread> spreads = trace_origins(tables, *lineage);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const Incident* incident : tables[i].fresh) {
      IncidentSpread& spread = spreads.at(incident->id);
      if (spread.origin != tables[i].table) spread.owner = owners[spread.origin];
      runs[i]->incidents.set_spread(incident->id, std::move(spread));
    }
  }
}

}  // namespace tidemark
