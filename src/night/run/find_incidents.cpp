#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "history/ledger/roster.hpp"
#include "logic/incident/growth.hpp"
#include "night/run/failures.hpp"
#include "night/run/run.hpp"

namespace tidemark {
namespace {

/// The failures of the checks that --only left out or that met an error. Nothing is known against them.
std::vector<Incident> unchecked_in(std::vector<Incident> incidents, const Run& run,
                                   const std::optional<Roster>& roster) {
  std::map<CheckId, const CheckOutcome*> outcomes;
  for (const CheckFindings& findings : run.checks) outcomes[findings.check->id] = &findings.outcome;
  const auto is_settled = [&](const Failure& failure) {
    if (const auto ran = outcomes.find(failure.id.check); ran != outcomes.end())
      return failure.is_error() || (ran->second->evaluated && (ran->second->saw_columns || failure.columns.empty()));
    return (failure.reason == Reason::unreadable && !run.unreadable) || !roster ||
           roster->find(failure.id.check.key) == nullptr;
  };
  for (Incident& incident : incidents) std::erase_if(incident.failures, is_settled);
  std::erase_if(incidents, [](const Incident& incident) { return incident.failures.empty(); });
  return incidents;
}

/// For a repository that has verdicts from before there were incidents: when the failure began, by those.
Timestamp stored_onset(const Failure& failure, const Ledger& ledger) {
  Timestamp since = failure.since;
  const std::optional<SeriesId> series = ledger.rows().series_id(Metric::named(failure.id.metric), failure.id.tags);
  if (!series || failure.is_signal()) return since;
  const std::vector<StoredVerdict> verdicts = ledger.rows().verdicts(*series, before(since));
  // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile std::views::reverse.
  for (auto verdict = verdicts.rbegin(); verdict != verdicts.rend(); ++verdict) {
    if (verdict->check != failure.id.check) continue;
    if (verdict->status != failure.status) break;
    since = verdict->time;
  }
  return since;
}

/// The incidents that the suite would have had open, had it always tracked them.
std::vector<Incident> implied_incidents(const Failures& failures, const Ledger& ledger) {
  std::map<Timestamp, Failures> by_onset;
  for (Failure failure : failures) {
    const Timestamp tonight = std::exchange(failure.since, stored_onset(failure, ledger));
    if (failure.since < tonight) by_onset[failure.since].push_back(std::move(failure));
  }
  std::vector<Incident> incidents;
  for (auto& [since, begun] : by_onset)
    std::ranges::move(track_incidents({}, {since, std::move(begun)}).open, std::back_inserter(incidents));
  return incidents;
}

/// One that has grown markedly since it was new is new again, so that a job which stops only for news stops for it.
void renew_grown(IncidentNight& night, const std::vector<Incident>& earlier, const Ledger& ledger,
                 std::optional<SeriesId> series) {
  for (Incident& incident : night.incidents.open) {
    if (incident.new_at == night.time) continue;
    // That night may have been pruned.
    const std::optional<IncidentNight> then =
        ledger.latest<IncidentNight>(series, night.suite, {incident.new_at, incident.new_at});
    const std::vector<Incident>& known = then ? then->incidents.open : earlier;
    const auto first = std::ranges::find(known, incident.id, &Incident::id);
    if (first != known.end() && has_outgrown(incident, first->failures)) incident.new_at = night.time;
  }
}

void silence_acknowledged(Run& run) {
  for (CheckFindings& findings : run.checks) {
    for (Timeline& timeline : findings.outcome.timelines) {
      const IncidentView* view = run.incidents.of(failure_id(*findings.check, timeline, timeline.worst().status));
      if (view == nullptr || view->state != IncidentState::acknowledged) continue;
      for (Finding& finding : timeline.findings) finding.restraint.silenced = true;
    }
  }
}

}  // namespace

Run find_incidents(Run run, const Ledger& ledger) {
  const Suite& suite = *run.suite;
  const Timestamp time = run.time.time;
  const std::optional<SeriesId> series = ledger.run_series(suite.tags);
  Sighting sighting{time, failures_of(run)};
  std::set<FailureId> seen;
  for (const Failure& failure : sighting.failures) seen.insert(failure.id);

  const std::optional<IncidentNight> newest = ledger.latest<IncidentNight>(series, suite.name, {.to = time});
  const std::optional<IncidentNight> previous =
      newest && newest->time == time ? ledger.latest<IncidentNight>(series, suite.name, before(time)) : newest;
  const std::vector<Incident> earlier =
      previous ? previous->incidents.open : implied_incidents(sighting.failures, ledger);
  if (newest && !newest->incidents.open.empty())
    sighting.unchecked = unchecked_in(newest->incidents.open, run, ledger.latest<Roster>(series, suite.name));

  IncidentNight night{suite.name, time, run.time.is_given ? std::optional{run.time.clock} : std::nullopt,
                      track_incidents(earlier, std::move(sighting))};
  renew_grown(night, earlier, ledger, series);
  run.incidents = {std::move(night), earlier, seen, ledger, series, run.time.clock};
  silence_acknowledged(run);
  return run;
}

}  // namespace tidemark
