#include "night/judge/windows.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "night/judge/clean_history.hpp"

namespace tidemark {
namespace {

/// Takes a window through its steps. A marked point counts at its own step, as it did on its night, and no longer.
class WindowWalk {
 public:
  WindowWalk(const WindowRule& rule, WindowState state, std::vector<Point> points, const Marks& marks)
      : rule_{rule}, state_{state}, points_{std::move(points)} {
    const Timestamp oldest = rule.start_of(state.next - rule.period);
    for (const auto& [time, through] : marks.baselines) {
      if (time >= oldest) removals_.push_back({rule.step_of(time), before(time)});
    }
    for (const TimeRange& range : marks.excluded) {
      if (range.to < oldest) continue;
      const auto next = std::ranges::upper_bound(points_, range.to, {}, &Point::time);
      const bool is_last_of_step = next == points_.end() || rule.step_of(next->time) > rule.step_of(range.to);
      removals_.push_back({rule.step_of(range.to) + (is_last_of_step ? 1 : 0), range});
    }
    std::ranges::sort(removals_, std::greater{}, &Removal::from_step);
  }

  [[nodiscard]] const WindowState& state() const { return state_; }
  void end_silence() { state_.countdown = 0; }

  /// Adds the checks of the steps up to and including `last`.
  void advance(std::int64_t last, std::vector<RuleCheck>& checks) {
    for (; !removals_.empty() && removals_.back().from_step <= last; removals_.pop_back()) {
      evaluate(removals_.back().from_step - 1, checks);
      std::erase_if(points_, [&](const Point& point) { return removals_.back().times.contains(point.time); });
    }
    evaluate(last, checks);
  }

 private:
  struct Removal {
    std::int64_t from_step;
    TimeRange times;
  };

  void evaluate(std::int64_t last, std::vector<RuleCheck>& checks) {
    if (state_.next <= last) std::ranges::copy(rule_.evaluate(points_, state_, last), std::back_inserter(checks));
  }

  const WindowRule& rule_;
  WindowState state_;
  std::vector<Point> points_;
  std::vector<Removal> removals_;  // The next one is last.
};

void fold_into_steps(std::map<std::int64_t, Finding> steps, const WindowRule& rule, bool keeps_times,
                     Timeline& timeline) {
  for (Finding& finding : timeline.findings) {
    const auto step = steps.find(rule.step_of(finding.time));
    if (step == steps.end()) continue;
    if (keeps_times) step->second.time = finding.time;
    combine(step->second, std::move(finding));
  }
  timeline.findings.clear();
  for (auto& [step, finding] : steps) timeline.findings.push_back(std::move(finding));
}

}  // namespace

void apply_window(const CheckContext& context, const WindowTest& window, const SeriesInput& input, Timeline& timeline) {
  const WindowRule& rule = window.rule;
  const Timestamp newest = input.candidates.back().time;
  const std::int64_t last = rule.step_of(std::max(newest, context.run.until));
  const bool has_news = input.already_judged < input.candidates.size();
  const std::int64_t first_new = has_news ? rule.step_of(input.candidates[input.already_judged].time) : last;
  const std::optional<WindowCursor> saved = input.progress.window_for(rule.step);
  const std::int64_t first_reported = saved ? std::min(first_new, saved->checked + 1) : first_new;
  const WindowState start = saved ? saved->state : WindowState{first_new - rule.confirm};
  const Timestamp oldest = rule.start_of(start.next - rule.period);

  WindowWalk walk{rule, start, points_with_lead(context, input, oldest, k_all), marks_of(context, input.id)};
  std::vector<RuleCheck> checks;
  if (!saved) {  // Earlier steps count towards `confirm`, but raised no alarm that could silence this run's.
    walk.advance(first_reported - 1, checks);
    walk.end_silence();
    checks.clear();
  }
  // The next run starts again at the newest point's step, so a point that arrives late still gets its checks.
  walk.advance(rule.step_of(newest) - 1, checks);
  timeline.progress.window = {rule.step, walk.state(), last};
  walk.advance(last, checks);

  std::map<std::int64_t, Finding> steps;
  for (const RuleCheck& check : checks) {
    const std::int64_t step = rule.step_of(check.time);
    (steps[step] = window.finding_of(check, input.tags)).context_only = step < first_reported;
  }
  fold_into_steps(std::move(steps), rule, context.suite.measures(context.check), timeline);
}

}  // namespace tidemark
