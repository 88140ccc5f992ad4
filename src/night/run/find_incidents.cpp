#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "history/ledger/roster.hpp"
#include "logic/incident/growth.hpp"
#include "night/judge/watch_series.hpp"
#include "night/run/failures.hpp"
#include "night/run/run.hpp"

namespace tidemark {
namespace {

/// The failures of the checks that --only left out or that met an error. Nothing is known against them.
std::vector<Incident> unchecked_in(std::vector<Incident> incidents, const Run& run,
                                   const std::optional<Roster>& roster) {
  std::map<CheckId, const CheckOutcome*> outcomes;
  for (const CheckFindings& findings : run.checks) outcomes[findings.check->id] = &findings.outcome;
  const auto was_checked = [&](const Failure& failure) {
    if (run.is_day_off) return false;
    if (const auto ran = outcomes.find(failure.id.check); ran != outcomes.end()) {
      const auto is_it = [&](const Timeline& timeline) {
        return timeline.signal && timeline.tags == failure.id.tags &&
               timeline.signal->metric.key() == failure.id.metric;
      };
      return failure.is_error() || ran->second->has_judged(failure.columns) ||
             std::ranges::any_of(ran->second->timelines, is_it);
    }
    return (failure.reason == Reason::unreadable && !run.unreadable) || !roster ||
           roster->find(failure.id.check.key) == nullptr;
  };
  for (Incident& incident : incidents) std::erase_if(incident.failures, was_checked);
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

/// What began in a quiet window is new when that is over.
void renew_after_quiet(IncidentNight& night, const Run& run) {
  for (Incident& incident : night.incidents.open) {
    if (!run.is_quiet() && run.suite->quiet_at(incident.new_at) != nullptr) incident.new_at = night.time;
  }
}

/// CI tries a failed job again, and that must not find its incidents old and pass. With --at it has the same time.
void keep_new_for_retries(IncidentNight& night, const Run& run) {
  constexpr Millis k_longest_wait = std::chrono::hours{12};
  const Suite& suite = *run.suite;
  for (Incident& incident : night.incidents.open) {
    if (run.time.is_given) {
      incident.new_until = Timestamp::min();
    } else if (suite.source && incident.new_at == night.time) {
      incident.new_until =
          run.time.clock + std::min(k_longest_wait, suite.every.value_or(Duration{.days = 1}).nominal() / 2);
    }
  }
}

/// `replaced` is an earlier run of the same period. What only that found was repaired within its night.
void keep_repaired(IncidentNight& night, const IncidentNight& replaced) {
  IncidentChanges& now = night.incidents;
  const auto is_unlisted = [&](const Incident& incident) {
    return std::ranges::count(now.open, incident.id, &Incident::id) +
               std::ranges::count(now.ended, incident.id, &Incident::id) ==
           0;
  };
  std::ranges::copy_if(replaced.incidents.open, std::back_inserter(now.ended), is_unlisted);
  std::ranges::copy_if(replaced.incidents.ended, std::back_inserter(night.repaired), is_unlisted);
  std::ranges::copy_if(replaced.repaired, std::back_inserter(night.repaired), is_unlisted);
}

/// Takes out those that were accepted on an earlier night. What fails now is then another fault.
std::vector<Incident> take_accepted(std::vector<Incident>& incidents, const Run& run, const Ledger& ledger) {
  const auto is_open = [&](const Incident& incident) {
    const std::optional<Acknowledgement> word =
        find_acknowledgement(ledger, ledger.run_series(run.suite->tags), run.suite->name, incident.id);
    return !word || word->answer == Answer::known || word->until >= run.time.time || !incident.is_all_by_history();
  };
  const auto accepted = std::stable_partition(incidents.begin(), incidents.end(), is_open);
  std::vector<Incident> taken{accepted, incidents.end()};
  incidents.erase(accepted, incidents.end());
  return taken;
}

bool has_settled(const Failure& failure, const Run& run) {
  const auto findings =
      std::ranges::find(run.checks, failure.id.check, [](const CheckFindings& one) { return one.check->id; });
  if (findings == run.checks.end()) return false;
  if (failure.is_signal())
    return findings->outcome.settled.contains(lower(SignalMetric::parse(failure.id.metric).column()));
  return std::ranges::any_of(findings->outcome.timelines, [&](const Timeline& timeline) {
    return timeline.tags == failure.id.tags && timeline.findings.back().has_settled;
  });
}

void silence_acknowledged(Run& run) {
  for (CheckFindings& findings : run.checks) {
    for (Timeline& timeline : findings.outcome.timelines) {
      const IncidentView* view = run.incidents.of(failure_id(*findings.check, timeline, timeline.worst().status));
      if (view == nullptr || view->resolved || !view->is_answered()) continue;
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
  (void)take_accepted(sighting.unchecked, run, ledger);
  std::vector<Incident> going_on = earlier;
  std::vector<Incident> accepted = take_accepted(going_on, run, ledger);
  IncidentNight night{suite.name, time, run.time.is_given ? std::optional{run.time.clock} : std::nullopt,
                      track_incidents(going_on, std::move(sighting))};
  for (Incident& ended : night.incidents.ended)
    ended.has_settled =
        std::ranges::any_of(ended.failures, [&](const Failure& failure) { return has_settled(failure, run); });
  std::ranges::move(accepted, std::back_inserter(night.incidents.ended));
  renew_grown(night, earlier, ledger, series);
  renew_after_quiet(night, run);
  keep_new_for_retries(night, run);
  const bool is_again = newest && newest->time == time;
  if (is_again) keep_repaired(night, *newest);
  if (suite.folder && !run.time.is_given)
    night.first_ran = (is_again ? newest->first_ran : std::nullopt).value_or(run.time.clock);
  run.incidents = {std::move(night), earlier, seen, ledger, series, run.time.clock};
  silence_acknowledged(run);
  return run;
}

}  // namespace tidemark
