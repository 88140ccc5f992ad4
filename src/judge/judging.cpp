#include "judge/judging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "judge/clean_history.hpp"
#include "repository/history.hpp"
#include "repository/records.hpp"

namespace tidemark {
namespace {

/// Puts what one more test says into a finding. The worse status decides, and only those tests speak that have it.
void combine(Finding& finding, const Finding& part) {
  finding.lower = std::max(finding.lower, part.lower);
  finding.upper = std::min(finding.upper, part.upper);
  finding.history_points = std::max(finding.history_points, part.history_points);
  finding.anomalous = finding.anomalous || part.anomalous;
  finding.missing = finding.missing || part.missing;
  if (!std::isnan(part.value)) finding.value = part.value;
  if (!std::isnan(part.expected)) finding.expected = part.expected;
  if (part.status > finding.status || (part.status == finding.status && finding.message.empty())) {
    finding.status = part.status;
    finding.message = part.message;
    finding.restraint = part.restraint;
  } else if (part.status == finding.status && !part.message.empty()) {
    finding.message += "; " + part.message;
    if (finding.restraint.silenced || finding.restraint.max_step == 0) finding.restraint = part.restraint;
  }
}

Status status_of(bool failed) { return failed ? Status::fail : Status::pass; }

Finding learning(std::size_t have, std::size_t need) {
  return {.status = Status::learning,
          .history_points = have,
          .message = fmt::format("learning: {} of {}", have, counted(need, "earlier point"))};
}

double slack(const Tolerance& tolerance, double around) {
  return std::max(tolerance.absolute, tolerance.relative * std::abs(around));
}

Finding hold_expectation(const Test& test, const Expectation& expect, double value) {
  Finding finding{.status = status_of(!expect.met_by(value))};
  if (!expect.negated) {
    finding.lower = expect.lower;
    finding.upper = expect.upper;
    // Beside a strategy, the tolerance is the strategy's, and the expectation stays a hard limit.
    const double nearest = std::clamp(value, expect.lower, expect.upper);
    const double forgiven = test.anomaly ? 0 : slack(test.tolerance, nearest);
    if (forgiven > 0 && std::abs(value - nearest) <= forgiven) finding.status = Status::pass;
  }
  std::string shown = test.metric.unit() == Unit::age ? format_duration(Millis{std::llround(value * 1000)})
                                                      : compare_in_words(value, expect.lower, expect.upper).value;
  if (test.pattern) shown += test.pattern->counts_timeouts ? " timed out" : " matched";
  finding.message =
      fmt::format("{}, expected {}", shown, expect.text.starts_with("== ") ? expect.text.substr(3) : expect.text);
  return finding;
}

Finding hold_strategy(const Test& test, const Detector& detector, Points history, Point point) {
  const std::size_t needed = test.history.min_points.value_or(detector.min_points());
  Judgement verdict;
  if (history.size() >= needed) verdict = detector.judge(history, point);
  if (verdict.outcome == Outcome::too_little_history) {
    Finding finding = learning(
        history.size(), std::max({needed, history.size() + 1, history.size() < needed ? 0 : detector.min_points()}));
    finding.message = short_number(point.value) + ", " + finding.message;
    return finding;
  }
  if (test.tolerance.absolute > 0 || test.tolerance.relative > 0) {
    const auto centre = [&](double side) {
      return std::isnan(verdict.expected) ? side : std::clamp(verdict.expected, verdict.lower, verdict.upper);
    };
    const double lower = centre(verdict.lower) - slack(test.tolerance, centre(verdict.lower));
    const double upper = centre(verdict.upper) + slack(test.tolerance, centre(verdict.upper));
    if (verdict.note.empty() && Expectation{"", lower, upper}.met_by(point.value)) verdict.outcome = Outcome::normal;
    verdict.lower = std::min(verdict.lower, lower);
    verdict.upper = std::max(verdict.upper, upper);
  }
  const bool anomalous = verdict.outcome == Outcome::anomalous;
  return {.status = status_of(anomalous),
          .lower = verdict.lower,
          .upper = verdict.upper,
          .expected = verdict.expected,
          .history_points = history.size(),
          .message = describe(verdict, point.value),
          .anomalous = anomalous && detector.min_points() > 0};
}

Finding hold_age(const Duration& limit, double seconds) {
  const Millis age{std::llround(seconds * 1000)};
  return {.status = status_of(age > limit.nominal()),
          .upper = static_cast<double>(limit.nominal().count()) / 1000,
          .message = fmt::format("the newest row is {} old, and max_age is {}",
                                 format_duration(std::max(age, Millis{0})), format_duration(limit.nominal()))};
}

Finding hold_structure(const Test& test, std::span<const Node> earlier, const Node& structure, bool quotes) {
  const std::size_t needed = std::max<std::size_t>(1, test.history.min_points.value_or(test.drift ? 3 : 1));
  if (earlier.size() < needed) return learning(earlier.size(), needed);
  if (test.schema) {
    const auto changes = test.schema->compare(earlier, structure);
    return {.status = status_of(changes.failed),
            .history_points = earlier.size(),
            .message = changes.text.empty() ? counted(structure.map().size(), "column") + ", unchanged" : changes.text};
  }
  const auto drift = test.drift.value().compare(earlier, structure);
  const bool failed = drift.distance > drift.limit;
  return {.status = status_of(failed),
          .value = drift.distance,
          .upper = drift.limit,
          .history_points = earlier.size(),
          .message = fmt::format("{:.1f}% of the rows moved, expected at most {:.1f}%{}", 100 * drift.distance,
                                 100 * drift.limit, failed && (quotes || !drift.quotes) ? ": " + drift.moved : ""),
          .anomalous = failed};
}

/// The input's numbers, after so many stored ones from `from` on.
std::vector<Point> with_lead(const CheckContext& context, const SeriesInput& input, Timestamp from, std::size_t lead) {
  std::vector<Point> points;
  if (input.id)
    points = finite_points(context.store.points(*input.id, {from, input.candidates[0].time - k_instant}, lead));
  for (const auto& [time, measurement] : input.candidates) {
    if (std::isfinite(measurement.value)) points.push_back({time, measurement.value});
  }
  return points;
}

/// The tests that look at one candidate at a time.
class PointJudge {
 public:
  PointJudge(const CheckContext& context, const Test& test, const SeriesInput& input)
      : test_{test}, quotes_{context.check.examples > 0} {
    if (test.anomaly || test.schema || test.drift) history_.emplace(context, test, input);
    if (!test.judge) return;
    const bool marked = input.id && !context.store.records(*input.id, kind::k_mark, {}, {}, 1).empty();
    if (marked || test.history.given) {  // Each point then has a history of its own, and the window cannot slide.
      if (!history_) history_.emplace(context, test, input);
      return;
    }
    rule_points_ = with_lead(context, input, Timestamp::min(), test.judge->points_needed());
    rule_checks_ = test.judge->evaluate(rule_points_);
  }

  Finding judge(const Candidate& candidate) {
    const Measurement& measured = candidate.measurement;
    Finding finding{.time = candidate.time, .value = measured.value, .broken_rows = measured.broken_rows};
    if (!measured.defined()) {
      combine(finding, {.status = Status::fail, .message = k_no_value_lead + measured.reason, .missing = true});
      return finding;
    }
    if (history_) history_->advance_to(candidate.time);
    if (test_.expect) combine(finding, hold_expectation(test_, *test_.expect, measured.value));
    if (test_.anomaly)
      combine(finding,
              hold_strategy(test_, *test_.anomaly->detector, history_->points(), {candidate.time, measured.value}));
    if (test_.schema || test_.drift)
      combine(finding, hold_structure(test_, history_->structures(), measured.structure, quotes_));
    if (test_.max_age && test_.metric.unit() == Unit::age) combine(finding, hold_age(*test_.max_age, measured.value));
    if (test_.judge) combine(finding, hold_rule(*test_.judge, {candidate.time, measured.value}));
    if (finding.message.empty() && !test_.window)
      finding.message = std::isnan(measured.value) ? "recorded" : short_number(measured.value);
    if (finding.status == Status::fail && finding.broken_rows > 0)
      finding.message += "; broken by " + counted(finding.broken_rows, "row");
    if (finding.status == Status::fail && history_) history_->note_failure(candidate.time);
    return finding;
  }

 private:
  [[nodiscard]] Finding hold_rule(const JudgeRule& rule, Point point) const {
    const bool slides = !rule_points_.empty();
    const Points earlier =
        slides ? Points{rule_points_.begin(), std::ranges::lower_bound(rule_points_, point.time, {}, &Point::time)}
               : history_->points();
    const std::size_t needed = rule.points_needed() - 1;
    const std::size_t awaited = std::max(needed, test_.history.min_points.value_or(0));
    if (earlier.size() < awaited) return learning(earlier.size(), awaited);
    const auto alone = [&] {
      std::vector<Point> window{earlier.last(needed).begin(), earlier.end()};
      window.push_back(point);
      return rule.evaluate(window).at(0);
    };
    const RuleCheck check = slides ? rule_checks_[earlier.size() - needed] : alone();
    return {.status = status_of(check.holds),
            .history_points = needed,
            .message = rule.describe(check),
            .restraint = check.restraint};
  }

  const Test& test_;
  bool quotes_;  // Whether a message may quote cells.
  std::optional<CleanHistory> history_;
  std::vector<Point> rule_points_;
  std::vector<RuleCheck> rule_checks_;
};

/// Checks the window at every step that the run covers, and folds the findings about points into their steps.
void apply_window(const CheckContext& context, const WindowRule& rule, const SeriesInput& input, Timeline& timeline) {
  const std::int64_t last = rule.step_of(std::max(input.candidates.back().time, context.run.until));
  const bool has_news = input.already_judged < input.candidates.size();
  std::int64_t first_reported = has_news ? rule.step_of(input.candidates[input.already_judged].time) : last;
  const Node& saved = input.cursor["window"];
  const bool resumes = saved["step"] == rule.step.count();
  const auto field = [&](const char* key) { return static_cast<std::int64_t>(saved[key].number()); };
  WindowState state = resumes ? WindowState{field("next"), field("counter"), field("countdown")}
                              : WindowState{first_reported - rule.confirm};
  const std::vector<Point> points = with_lead(context, input, rule.start_of(state.next - rule.period), k_all);
  if (resumes) {
    first_reported = std::min(first_reported, field("checked") + 1);
  } else {  // Earlier steps count towards `confirm`, but raised no alarm that could silence this run's.
    (void)rule.evaluate(points, state, first_reported - 1);
    state.countdown = 0;
  }
  // The next run starts again at the newest point's step, so a point that arrives late still gets its checks.
  std::vector<RuleCheck> checks = rule.evaluate(points, state, rule.step_of(input.candidates.back().time) - 1);
  timeline.cursor.entry("window") = Node::Map{{"step", rule.step.count()},
                                              {"next", state.next},
                                              {"counter", state.counter},
                                              {"countdown", state.countdown},
                                              {"checked", last}};
  for (const RuleCheck& check : rule.evaluate(points, state, last)) checks.push_back(check);

  std::map<std::int64_t, Finding> by_step;
  for (const RuleCheck& check : checks) {
    const std::int64_t step = rule.step_of(check.time);
    by_step[step] = {.time = check.time,
                     .status = status_of(check.holds),
                     .value = check.value,
                     .message = rule.describe(check, input.tags),
                     .restraint = check.restraint,
                     .context_only = step < first_reported};
  }
  for (const Finding& finding : timeline.findings) {
    const auto step = by_step.find(rule.step_of(finding.time));
    if (step == by_step.end()) continue;
    combine(step->second, finding);
    if (context.suite.measures(context.check.test)) step->second.time = finding.time;
  }
  timeline.findings.clear();
  for (auto& [step, finding] : by_step) timeline.findings.push_back(std::move(finding));
}

}  // namespace

Timeline judge_series(const CheckContext& context, const Test& test, const SeriesInput& input) {
  Timeline timeline{input.tags};
  PointJudge judge{context, test, input};
  for (const Candidate& candidate : input.candidates) {
    timeline.findings.push_back(judge.judge(candidate));
    timeline.findings.back().context_only = timeline.findings.size() <= input.already_judged;
  }
  // While a gap is allowed, the newest point stays the answer: a failure does not pass by growing old.
  timeline.findings.back().context_only = false;
  const Timestamp newest = input.candidates.back().time;
  if (!context.suite.measures(test)) timeline.cursor.entry("through") = to_millis(newest);
  if (!input.overdue.empty()) {
    const Timestamp time = test.window ? context.run.until : std::max(context.run.time, newest + k_instant);
    timeline.findings.push_back({.time = time, .status = Status::fail, .message = input.overdue, .missing = true});
  }
  if (test.window) apply_window(context, *test.window, input, timeline);
  return timeline;
}

}  // namespace tidemark
