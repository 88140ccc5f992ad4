#include "logic/strategy/auto/dense.hpp"

#include <algorithm>

namespace tidemark {
namespace {

Verdict verdict_within(Span span, double expected, double value) {
  return {outcome_of(value, span.lower, span.upper), span.lower, span.upper,
          std::max(span.lower, std::min(expected, span.upper))};
}

/// Where the series has left its level, the two views may have nothing in common. The level then decides.
Span usual_span(const Habits::Outlook& outlook, Direction direction) {
  Span level = outlook.level;
  if (direction == Direction::up) level.lower = -k_infinity;
  if (direction == Direction::down) level.upper = k_infinity;
  Span both = level;
  both.narrow_to(outlook.near_recent);
  return both.lower <= both.upper ? both : level;
}

}  // namespace

void DenseModel::follow_departure(Point point, WallTime wall) {
  Departure& departure = *departure_;
  departure.before.turn_to(wall);
  const bool is_away = departure.is_away(departure.before.outlook(options_.widening, false).level, point.value);
  departure.before.follow(point.value, options_.widening);
  if (is_away) departure.last_away = point.time;
  if (!departure.trial.is_over()) {
    departure.trial.add(point.time);
    departure.points_away += is_away ? 1 : 0;
    if (departure.trial.is_over() && departure.points_away < tuning::k_lasting_share * departure.trial.points())
      departure_.reset();
  } else if (point.time - departure.last_away > k_day || point.time - departure.began >= settling::k_old_level_passes) {
    departure_.reset();
  }
}

void DenseModel::learn(Point point) {
  const WallTime wall = options_.zone.wall(point.time);
  if (options_.is_holiday(wall)) return;
  zeros_in_a_row_ = point.value == 0 ? zeros_in_a_row_ + 1 : 0;
  if (zeros_in_a_row_ > tuning::k_spike_points && habits_.is_never_empty())
    return;  // An outage must not become the level.
  habits_.turn_to(wall);
  if (!departure_) {
    const Span level = habits_.outlook(options_.widening, false).level;
    const bool is_upward = point.value > level.upper;
    if (!level.contains(point.value) && is_watched(options_.direction, is_upward))
      departure_ = {habits_, point.time, is_upward};
  }
  if (departure_) follow_departure(point, wall);
  habits_.learn(point, options_.widening);
}

Judgement DenseModel::judge(Point candidate) {
  const WallTime wall = options_.zone.wall(candidate.time);
  const bool is_holiday = options_.is_holiday(wall);
  const double widening = options_.widening * (is_holiday ? 2 : 1);
  habits_.turn_to(wall);
  const Habits::Outlook now = habits_.outlook(widening, is_holiday);
  if (now.level.upper == k_infinity) return {};
  Judgement judgement{verdict_within(usual_span(now, options_.direction), now.expected, candidate.value)};
  if (is_holiday) judgement.when = "on a holiday";
  if (now.narrowest)
    judgement.when = *now.narrowest == Routine::Cycle::day ? "at this time of day" : "at this time of the week";
  if (!departure_) return judgement;

  departure_->before.turn_to(wall);
  const Habits::Outlook then = departure_->before.outlook(widening, is_holiday);
  const Verdict before = verdict_within(then.level, then.expected, candidate.value);
  const bool has_lasted = departure_->trial.is_over() && now.near_recent.contains(candidate.value);
  const bool is_away = departure_->is_away(then.level, candidate.value) &&
                       candidate.time - departure_->began < settling::k_old_level_passes;
  if (judgement.outcome == Outcome::anomalous && before.outcome == Outcome::normal)
    return {before, judgement.when};  // It is back.
  if (is_away && (judgement.outcome == Outcome::normal || has_lasted))
    warn_of_shift(judgement, departure_->began, before, options_.zone);
  return judgement;
}

}  // namespace tidemark
