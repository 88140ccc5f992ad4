#include "logic/strategy/auto/running_total.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "logic/strategy/robust.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_points_of_a_total = 240;
constexpr std::size_t k_fewest_additions = 7;
constexpr std::int64_t k_longest_gap = 14;
constexpr std::size_t k_longest_mistake = 3;  // So many wrong values in a row may still be taken back.
constexpr std::size_t k_points_to_a_step = 60;

/// Whether a large rise tends to be followed by a small one. That is noise on a rising level, whereas loads add up.
bool rises_rebound(const Values& rises) {
  Values surprises;  // Against a week before, which takes out weekdays.
  for (std::size_t i = 7; i < rises.size(); ++i) surprises.push_back(rises[i] - rises[i - 7]);
  const double limit = 2 * robust_deviation(surprises);
  double squares = 0;
  double products = 0;
  for (std::size_t i = 0; i < surprises.size(); ++i) {
    surprises[i] = std::clamp(surprises[i], -limit, limit);
    squares += surprises[i] * surprises[i];
    if (i > 0) products += surprises[i] * surprises[i - 1];
  }
  return products < -0.3 * squares;
}

/// Whether a fall to `value` only undoes one of the last rises.
bool takes_back_a_rise(Points history, double value) {
  const double fall = history.back().value - value;
  history = history.last(std::min(history.size(), k_longest_mistake + 1));
  for (std::size_t i = 1; i < history.size(); ++i) {
    if (history[i].value - history[i - 1].value >= fall && value >= history[i - 1].value) return true;
  }
  return false;
}

std::int64_t steps_between(Timestamp from, Timestamp to, Millis step) {
  return std::max<std::int64_t>(1, (to - from + step / 2) / step);
}

}  // namespace

bool is_running_total(Points history) {
  history = history.last(std::min(history.size(), k_points_of_a_total));
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t i = 1; i < history.size(); ++i) {
    rises += history[i].value > history[i - 1].value ? 1 : 0;
    falls += history[i].value < history[i - 1].value ? 1 : 0;
  }
  if (rises < 10 || 2 * rises < history.size() || 14 * falls > rises) return false;
  Values changes;
  changes.reserve(history.size());
  for (std::size_t i = 1; i < history.size(); ++i) changes.push_back(history[i].value - history[i - 1].value);
  // A total falls only by much, when rows are deleted, or after a rise that was a mistake.
  const double usual = falls == 0 ? 0 : median(changes);
  for (std::size_t i = 1; i < changes.size(); ++i) {
    if (changes[i] < 0 && changes[i] > -usual && changes[i - 1] < 2 * usual) return false;
  }
  return !rises_rebound(changes);
}

void RunningTotal::take_in(Points history) {
  if (bookmark_.is_lost_in(history)) {
    growth_.clear();
    drop_.reset();
    forecaster_.forget();
  }
  const std::size_t first_new = history.size() - bookmark_.take_new(history).size();
  for (std::size_t i = std::max<std::size_t>(first_new, 1); i < history.size(); ++i) {
    if (i < k_points_to_a_step || i % k_points_to_a_step == 0) step_ = usual_step(history.first(i + 1));
    const auto [time, value] = history[i];
    const Point previous = history[i - 1];
    const bool recovers = drop_ && value >= drop_->from;
    const bool leaps_back = recovers && i - drop_->index <= k_longest_mistake;
    if (recovers) drop_.reset();
    if (value < previous.value) {
      if (kind_ != SeriesKind::counter && !takes_back_a_rise(history.first(i), value))
        drop_ = {time, i, previous.value};
    } else if (!leaps_back && steps_between(previous.time, time, step_) == 1) {
      growth_.push_back({time, value - previous.value});
    }
  }
}

/// After a gap, each missing step adds its own range. Those up to `idle_until` may have added nothing.
Judgement RunningTotal::judge_from(Point base, Millis step, Point candidate, Timestamp idle_until) {
  const std::int64_t steps = steps_between(base.time, candidate.time, step);
  if (steps > k_longest_gap && !is_dense(step)) return {};
  const std::int64_t parts = std::min(steps, k_longest_gap);  // A long gap in dense data is sampled.
  const double steps_a_part = static_cast<double>(steps) / static_cast<double>(parts);
  const double added = (candidate.value - base.value) / static_cast<double>(steps);
  Points known = growth_;
  // What was added after the base is in doubt. The model of a dense series cannot unlearn it, but hardly feels it.
  if (!is_dense(step)) known = {known.begin(), std::ranges::upper_bound(known, base.time, {}, &Point::time)};
  if (known.size() < k_fewest_additions) return {};
  Judgement sum{{Outcome::normal, base.value, base.value, base.value}};
  for (std::int64_t back = parts; back-- > 0;) {
    const Timestamp time = candidate.time - back * steps / parts * step;
    const Judgement one = forecaster_.judge(known, step, {time, added});
    if (one.outcome == Outcome::too_little_history) return {};
    const double least = time - step / 2 <= idle_until ? 0 : std::max(one.lower, 0.0);
    const Verdict so_far = sum;
    sum = one;
    sum.lower = so_far.lower + steps_a_part * least;
    sum.upper = so_far.upper + steps_a_part * one.upper;
    sum.expected = so_far.expected + steps_a_part * one.expected;
  }
  if (steps > 1 || added < 0) sum.outcome = outcome_of(candidate.value, sum.lower, sum.upper);
  sum.when += fmt::format("{}after {}", sum.when.empty() ? "" : " ", short_number(base.value, 7));
  return sum;
}

/// The newest values may be the wrong ones. The candidate is then normal from an earlier one, as the next was not.
std::optional<Judgement> RunningTotal::judge_past_mistakes(Points history, Millis step, Point candidate) {
  for (std::size_t skipped = 1; skipped <= k_longest_mistake; ++skipped) {
    const Point base = history[history.size() - skipped - 1];
    const Point suspect = history[history.size() - skipped];
    const Timestamp idle_until = suspect.value < base.value ? history.back().time : Timestamp::min();
    Judgement judgement = judge_from(base, step, candidate, idle_until);
    if (judgement.outcome == Outcome::normal &&
        judge_from(base, step, suspect, Timestamp::min()).outcome == Outcome::anomalous)
      return judgement;
  }
  return std::nullopt;
}

/// A total that grows as usual from a lower level has still lost what it had.
void RunningTotal::recall_drop(Judgement& judgement, std::size_t index, Point candidate) const {
  if (!drop_ || candidate.value >= drop_->from || candidate.time - drop_->time >= settling::k_old_level_passes) return;
  const bool is_fresh = index - drop_->index < k_longest_mistake;
  judgement = {{is_fresh ? Outcome::anomalous : Outcome::normal, drop_->from, k_infinity, drop_->from}};
  judgement.is_warning = !is_fresh;
  judgement.began = drop_->time;
  judgement.when = "as before it fell on " + options_.zone.brief(drop_->time);
}

Judgement RunningTotal::judge(Points history, Millis step, Point candidate) {
  take_in(history);
  if (growth_.size() < k_fewest_additions) return {};
  const Point last = history.back();
  if (kind_ == SeriesKind::counter && candidate.value < last.value) {
    Judgement restarted = judge_from({last.time, 0}, step, candidate, candidate.time);
    if (restarted.outcome == Outcome::too_little_history) return {};
    return {{outcome_of(candidate.value, 0, restarted.upper), 0, restarted.upper}, "after a restart"};
  }
  Judgement judgement = judge_from(last, step, candidate, Timestamp::min());
  if (judgement.outcome == Outcome::anomalous) return judge_past_mistakes(history, step, candidate).value_or(judgement);
  if (judgement.outcome == Outcome::normal) recall_drop(judgement, history.size(), candidate);
  return judgement;
}

}  // namespace tidemark
