#include <functional>
#include <map>
#include <set>

#include "base/mistakes.hpp"
#include "night/judge/overdue.hpp"
#include "night/judge/series_inputs.hpp"
#include "night/run/days_off.hpp"
#include "night/run/run.hpp"

namespace tidemark {
namespace {

class RunJudge {
 public:
  RunJudge(Run& run, const Measurements& measurements, const Ledger& ledger, const std::function<Engine&()>& engine)
      : run_{run}, measurements_{measurements}, ledger_{ledger}, engine_{engine} {}

  void judge_on_data(CheckFindings& findings) {
    if (findings.check->watch() != nullptr) return judge_profile(findings);
    const CheckContext context = context_of(findings);
    findings.outcome = judge_check(context, [&](const Leaf& leaf, const CursorId& cursor) {
      if (!context.suite.measures(leaf)) return stored_inputs(context, leaf, cursor);
      return keep_and_judge(context, leaf, measurements_.values.at(&leaf), cursor);
    });
    if (const auto matches = measurements_.matches.find(findings.check); matches != measurements_.matches.end())
      findings.matches = matches->second;
    report_metrics(findings);
  }

  void judge_on_history(CheckFindings& findings) {
    const CheckContext context = context_of(findings);
    findings.outcome = judge_check(context, [&](const Leaf& leaf, const CursorId& cursor) {
      PatternCount count = count_in_history(context, engine_(), cursor, judged_so_far());
      std::vector<SeriesInput> inputs = keep_and_judge(context, leaf, count.measured, cursor);
      if (!context.suite.source) {
        for (SeriesInput& input : inputs)
          input.absences = overdue_findings(context, leaf, count.cursor.newest, count.has_news);
      }
      findings.matches = std::move(count.examples);
      run_.changes.pattern_cursors.push_back(std::move(count.cursor));
      return inputs;
    });
  }

 private:
  void report_metrics(CheckFindings& findings) const {
    const Check& check = *findings.check;
    for (const Timeline& timeline : findings.outcome.timelines) {
      const Names segment = segment_cells(*run_.suite, check.by, timeline.tags);
      for (const ReportedMetric& wanted : check.reported) {
        const auto measured = measurements_.reported.find(&wanted);
        if (measured == measurements_.reported.end() || measured->second.error) continue;
        const auto& groups = measured->second.groups;
        const auto own = groups.find({groups.empty() ? Timestamp{} : groups.begin()->first.period, segment});
        findings.reported[timeline.tags].entry(wanted.name) =
            (own == groups.end() ? measured->second.of_no_rows : own->second).value;
      }
    }
  }

  void judge_profile(CheckFindings& findings) {
    const CheckContext context = context_of(findings);
    const Watched& watched = measurements_.watches.at(findings.check);
    if (watched.error) {
      findings.outcome = failed_outcome(context.suite, run_.time.time, Reason::not_evaluated, *watched.error);
      return;
    }
    const Profiles& profiles = watched.profiles;
    const auto tonights = [&](Timestamp /*time*/, WatchMemory& /*memory*/) {
      return profiles.periods.empty() ? profiles.of_no_rows : profiles.periods.begin()->second;
    };
    judge_nights(context, {&run_.time.time, 1}, tonights, [&](WatchOutcome& judged) {
      findings.outcome = std::move(judged.outcome);
      run_.changes.watches.push_back(std::move(judged.changes));
    });
  }

  [[nodiscard]] CheckContext context_of(const CheckFindings& findings) const {
    return {ledger_, *run_.suite, *findings.check, run_.time};
  }

  [[nodiscard]] std::vector<Unsaved> judged_so_far() const {
    std::vector<Unsaved> unsaved;
    for (const CheckFindings& findings : run_.checks) {
      for (const Timeline& timeline : findings.outcome.timelines) unsaved.push_back({findings.check, &timeline});
    }
    return unsaved;
  }

  std::vector<SeriesInput> keep_and_judge(const CheckContext& context, const Leaf& leaf, const Measured& measured,
                                          const CursorId& cursor) {
    if (measured.error && (leaf.without_value == WithoutValue::fails || leaf.without_value == WithoutValue::is_noted))
      throw CheckError{*measured.error};
    const std::map<Tags, Measurement> values =
        measured.error ? std::map<Tags, Measurement>{{context.suite.tags,
                                                      Measurement::undefined(problem_of(*measured.error).kept())}}
                       : measured_values(context, leaf, measured);
    keep({leaf.metric, context.suite.tags, context.check.by}, values);
    return measured_inputs(context, leaf, values, cursor);
  }

  /// Checks of one metric agree on its values, but a window's filter may leave out vanished segments.
  void keep(const SeriesFamily& family, const std::map<Tags, Measurement>& values) {
    std::vector<MeasuredFamily>& families = run_.changes.points;
    const FamilyKey key{family.metric.key(), {family.by.begin(), family.by.end()}};
    const auto [entry, is_new] = kept_.try_emplace(key, Kept{families.size()});
    if (is_new) families.push_back({family});
    Kept& kept = entry->second;
    for (const auto& [tags, value] : values) {
      if (!kept.series.insert(tags).second) continue;
      SeriesPoints& series = families[kept.place].series.emplace_back(SeriesPoints{tags});
      if (value.defined()) series.points.push_back(stored_point(*run_.suite, family.metric, run_.time.time, value));
    }
  }

  using FamilyKey = std::pair<std::string, std::set<std::string>>;  // The metric, and the columns of `by`.
  struct Kept {
    std::size_t place;  ///< Among the changes.
    std::set<Tags> series{};
  };

  Run& run_;
  const Measurements& measurements_;
  const Ledger& ledger_;
  const std::function<Engine&()>& engine_;
  std::map<FamilyKey, Kept> kept_;
};

}  // namespace

Run judge_run(const Selection& selection, const Measurements& measurements, const Ledger& ledger, RunTime time,
              const std::function<Engine&()>& engine) {
  Run run{
      .suite = &selection.suite, .time = time, .unreadable = measurements.unreadable, .columns = measurements.columns};
  for (const Check* check : selection.checks) run.checks.push_back({check});
  if (const auto why = measurements.is_absent ? why_no_file_is_due(selection.suite, ledger, time.time) : std::nullopt) {
    run.unreadable.reset();
    run.is_day_off = true;
    for (CheckFindings& findings : run.checks)
      findings.outcome = {.timelines = {{selection.suite.tags, {{.time = time.time, .message = *why}}}},
                          .is_idle = true};
    return run;
  }
  if (run.unreadable) {
    for (CheckFindings& findings : run.checks)
      findings.outcome = failed_outcome(selection.suite, time.time, Reason::unreadable, *run.unreadable);
    return run;
  }
  run.changes.files = measurements.files;
  RunJudge judge{run, measurements, ledger, engine};
  for (CheckFindings& findings : run.checks) {
    if (!findings.check->is_on_history()) judge.judge_on_data(findings);
  }
  // These see the others' verdicts.
  for (CheckFindings& findings : run.checks) {
    if (findings.check->is_on_history()) judge.judge_on_history(findings);
  }
  return run;
}

}  // namespace tidemark
