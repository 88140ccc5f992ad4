#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "logic/model/tags.hpp"
#include "night/judge/watch_series.hpp"
#include "night/run/alarms.hpp"
#include "night/run/check_forms.hpp"
#include "night/run/file_states.hpp"
#include "night/run/gone_checks.hpp"
#include "night/run/run.hpp"
#include "night/run/watch_commit.hpp"

namespace tidemark {
namespace {

constexpr const char* k_source_check = "source";

class Committer {
 public:
  Committer(const Run& run, Ledger& ledger)
      : run_{run},
        suite_{*run.suite},
        time_{run.time.time},
        ledger_{ledger},
        alarms_{ledger, run.time.until, run.incidents, run.is_quiet()} {}

  /// No value is stored, and a night that was judged before stays as it is. The source gets one alarm for all checks.
  void commit_unreadable() {
    for (const CheckFindings& findings : run_.checks) {
      const Check& check = *findings.check;
      const auto was_judged = [&](const Series& series) {
        const std::optional<StoredVerdict> verdict = verdict_tonight(context_of(check), series);
        return verdict && verdict->reason != Reason::unreadable;
      };
      if (std::ranges::none_of(form_of(check).series(context_of(check)), was_judged))
        ledger_.put(ledger_.add_series(check.metric(), suite_.tags), verdict_of(check, only_finding(findings)));
    }
    alarms_.observe(source_alarm(ledger_.add_run_series(suite_.tags)), {&only_finding(run_.checks.at(0)), 1});
  }

  void commit_judged() {
    if (const auto run = ledger_.run_series(suite_.tags)) alarms_.close(source_alarm(*run), time_, k_evaluated_again);
    for (const CheckFindings& findings : run_.checks) {
      if (findings.outcome.evaluated)
        form_of(*findings.check).withdraw(context_of(*findings.check), findings.outcome, ledger_, alarms_);
    }
    commit_changes(run_.changes);
    for (const CheckFindings& findings : run_.checks) commit_findings(findings);
    if (run_.checks.size() == suite_.checks.size()) withdraw_gone_checks(suite_, time_, ledger_, alarms_);
  }

  [[nodiscard]] std::vector<RaisedEvent> new_events() const { return alarms_.new_events(); }

 private:
  static const Finding& only_finding(const CheckFindings& findings) {
    return findings.outcome.timelines[0].findings[0];
  }

  [[nodiscard]] AlarmKey source_alarm(SeriesId run) const {
    return {{suite_.name, k_source_check}, k_source_check, {run, "", suite_.tags}};
  }

  [[nodiscard]] CheckContext context_of(const Check& check) const { return {ledger_, suite_, check, run_.time}; }

  void commit_changes(const Changes& changes) {
    for (const WatchChanges& watch : changes.watches) save_watched_night(watch, suite_, ledger_);
    for (const auto& [family, series] : changes.points)
      ledger_.replace(family, {time_, time_}, series, suite_.claimant());
    for (const PatternCursor& cursor : changes.pattern_cursors)
      ledger_.put(ledger_.add_run_series(suite_.tags), cursor);
    save_file_states(ledger_, suite_, changes.files);
    ledger_.put_labels(suite_.tags, {suite_.name, time_, changes.labels});
  }

  void commit_findings(const CheckFindings& findings) {
    const Check& check = *findings.check;
    for (const auto& [metric, tags, cursor] : findings.outcome.cursors)
      ledger_.put(ledger_.add_series(*metric, tags), cursor);
    const bool judges_steps = check.has<WindowTest>();
    for (const Timeline& timeline : findings.outcome.timelines) {
      const Metric& metric = metric_of(check, timeline);
      const Series series{ledger_.add_series(metric, timeline.tags), metric.text(), timeline.tags};
      for (const Finding& finding : timeline.findings) {
        const bool is_quiet_gap = judges_steps && finding.status == Status::pass && std::isnan(finding.value);
        if (!is_quiet_gap) ledger_.put(series.id, verdict_of(check, finding));
      }
      if (!findings.outcome.is_idle) alarms_.observe({check.id, check.name, series}, timeline.findings);
    }
  }

  const Run& run_;
  const Suite& suite_;
  Timestamp time_;
  Ledger& ledger_;
  Alarms alarms_;
};

}  // namespace

std::vector<RaisedEvent> commit(const Run& run, Ledger& ledger) {
  Committer committer{run, ledger};
  if (run.unreadable) {
    committer.commit_unreadable();
  } else if (!run.is_day_off) {
    committer.commit_judged();
  }
  ledger.put(ledger.add_run_series(run.suite->tags), run.incidents.night());
  return committer.new_events();
}

}  // namespace tidemark
