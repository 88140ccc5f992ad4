#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "logic/model/tags.hpp"
#include "night/judge/watch_series.hpp"
#include "night/run/alarms.hpp"
#include "night/run/file_states.hpp"
#include "night/run/gone_checks.hpp"
#include "night/run/run.hpp"
#include "night/run/watch_commit.hpp"

namespace tidemark {
namespace {

constexpr const char* k_source_check = "source";
constexpr const char* k_recovered = "it can be evaluated again";

class Committer {
 public:
  Committer(const Run& run, Ledger& ledger)
      : run_{run},
        suite_{*run.suite},
        time_{run.time.time},
        ledger_{ledger},
        alarms_{ledger, run.time.until, run.incidents} {}

  /// No value is stored, and a night that was judged before stays as it is. The source gets one alarm for all checks.
  void commit_unreadable() {
    for (const CheckFindings& findings : run_.checks) {
      const Check& check = *findings.check;
      const auto was_judged = [&](const Series& series) {
        const std::optional<StoredVerdict> verdict = verdict_tonight(check, series);
        return verdict && verdict->reason != Reason::unreadable;
      };
      if (std::ranges::none_of(own_series(check), was_judged))
        ledger_.put(ledger_.add_series(check.metric(), suite_.tags), verdict_of(check, only_finding(findings)));
    }
    alarms_.observe(source_alarm(ledger_.add_run_series(suite_.tags)), {&only_finding(run_.checks.at(0)), 1});
  }

  void commit_judged() {
    if (const auto run = ledger_.run_series(suite_.tags)) alarms_.close(source_alarm(*run), time_, k_recovered);
    for (const CheckFindings& findings : run_.checks) withdraw_earlier_run(findings);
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

  /// The check's total, which has its errors, and its segments.
  [[nodiscard]] std::vector<Series> own_series(const Check& check) const {
    if (check.watch() != nullptr) return watched_series(ledger_, suite_, check.watch()->rule);
    if (check.by.empty()) {
      const std::optional<SeriesId> total = ledger_.rows().series_id(check.metric(), suite_.tags);
      return total ? std::vector{Series{*total, check.metric().text(), suite_.tags}} : std::vector<Series>{};
    }
    std::vector<Series> found = ledger_.rows().find_series(&check.metric(), suite_.tags);
    std::erase_if(found, [&](const Series& series) {
      return series.tags != suite_.tags && !is_segment(series.tags, suite_.tags, check.by);
    });
    return found;
  }

  [[nodiscard]] std::optional<StoredVerdict> verdict_tonight(const Check& check, const Series& series) const {
    const std::vector<StoredVerdict> verdicts = ledger_.rows().verdicts(series.id, {time_, time_});
    const auto own = std::ranges::find(verdicts, check.id, &StoredVerdict::check);
    return own == verdicts.end() ? std::nullopt : std::optional{*own};
  }

  /// Takes back what the check has said of series that it has no finding for now, which nothing would overwrite.
  void withdraw_earlier_run(const CheckFindings& findings) {
    if (!findings.outcome.evaluated) return;
    const Check& check = *findings.check;
    if (check.watch() != nullptr)
      return withdraw_recovered_signals({ledger_, suite_, check, run_.time}, findings.outcome, ledger_, alarms_);
    std::set<Tags> judged;
    for (const Timeline& timeline : findings.outcome.timelines) judged.insert(timeline.tags);
    for (const Series& series : own_series(check)) {
      if (judged.contains(series.tags)) continue;
      const std::optional<StoredVerdict> stale = verdict_tonight(check, series);
      if (stale) ledger_.erase(series.id, *stale);
      const AlarmKey alarm{check.id, check.name, series};
      if (series.tags == suite_.tags) {
        alarms_.close(alarm, time_, k_recovered);
      } else if (stale) {
        alarms_.close(alarm, time_, "the run was repeated, and has no such segment");
      }
    }
  }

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
      alarms_.observe({check.id, check.name, series}, timeline.findings);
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
  } else {
    committer.commit_judged();
  }
  ledger.put(ledger.add_run_series(run.suite->tags), run.incidents.night());
  return committer.new_events();
}

}  // namespace tidemark
