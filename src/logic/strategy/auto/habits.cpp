#include "logic/strategy/auto/habits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tidemark {
namespace {

constexpr double k_least_relative_reach = 0.001;
constexpr double k_stray_count = 1.5;  // One stray error is no anomaly, whereas one host less is.
constexpr double k_never_empty_count = 8;

double excess_over(Span routine, double value) { return value - std::clamp(value, routine.lower, routine.upper); }

}  // namespace

void Habits::turn_to(WallTime time) {
  time_ = time;
  if (std::exchange(slot_, Routine::slot_of(time)) == slot_) return;
  for (CycleView& view : cycles_) view.routine = routine_.usual(time, view.cycle);
}

Gauge::Reach Habits::floor(double noise) const {
  const double least =
      std::max(tuning::k_routine_width * noise, k_least_relative_reach * std::abs(values_.of_points().centre()));
  return {least, is_whole_ ? std::max(least, k_stray_count) : least};
}

/// Neighbours overstate the noise of a series that follows a steep routine, and the routine that of one that drifts.
double Habits::routine_noise() const { return std::min(from_neighbour_.value(), from_routine_.value()); }

/// Bursts that come by chance leave a routine too, against which they would only be counted a second time.
/// And the routine of a series that keeps growing is always out of date.
bool Habits::explains_the_swings(const CycleView& view) const {
  const Gauge::Reach left = view.excess.of_points().habit();
  const Gauge::Reach whole = values_.of_points().habit();
  return std::abs(view.side.value()) < tuning::k_one_sided &&
         left.below + left.above <= tuning::k_unexplained * (whole.below + whole.above);
}

bool Habits::is_never_empty() const { return values_.of_points().low_mark() > (is_whole_ ? k_never_empty_count : 0); }

void Habits::note_recent(double value) {
  if (lately_.count() == 0) recent_.fill(value);
  recent_.at(static_cast<std::size_t>(lately_.count()) % recent_.size()) = value;
  lately_.add(value);
}

Habits::Outlook Habits::outlook(double widening, bool is_holiday) const {
  Outlook outlook{.level = {}, .near_recent = {}, .expected = lately_.value()};
  outlook.level = values_.usual(floor(0), widening);
  // However wide its swings, a series that has kept well above nothing is not expected to come near it.
  if (is_never_empty() && outlook.level.lower > -k_infinity)
    outlook.level.lower = std::max(outlook.level.lower, tuning::k_near_nothing * values_.of_points().low_mark());
  for (const CycleView& view : cycles_) {
    if (!view.routine || is_holiday || !explains_the_swings(view)) continue;
    const Span excess = view.excess.usual(floor(routine_noise()), widening);
    const double width = outlook.level.upper - outlook.level.lower;
    outlook.level.narrow_to(
        {view.routine->lower + std::min(excess.lower, 0.0), view.routine->upper + std::max(excess.upper, 0.0)});
    if (outlook.level.upper - outlook.level.lower < 0.8 * width) {
      outlook.narrowest = view.cycle;
      outlook.expected = view.routine->middle();
    }
  }
  const Span jump = jumps_.usual(floor(0), widening);
  outlook.near_recent = {lately_.value() + jump.lower, lately_.value() + jump.upper};
  // A spike drags the mean along for a while, and staying where the series has mostly just been is no jump.
  auto recent = recent_;
  std::ranges::nth_element(recent, recent.begin() + recent.size() / 2);
  outlook.near_recent.take_in({recent[recent.size() / 2] + jump.lower, recent[recent.size() / 2] + jump.upper});
  return outlook;
}

void Habits::follow(double value, double widening) {
  values_.follow(value, floor(0), widening);
  for (CycleView& view : cycles_) {
    if (view.routine) view.excess.follow(excess_over(*view.routine, value), floor(routine_noise()), widening);
  }
  note_recent(value);
}

void Habits::learn(Point point, double widening) {
  const auto add_distance = [](RunningMean& mean, double distance) {
    const bool is_settled = mean.count() > 20 && mean.value() > 0;
    mean.add(is_settled ? std::min(std::abs(distance), tuning::k_dense_clip * mean.value()) : std::abs(distance));
  };
  const Gauge::Reach plain = floor(0);
  const Gauge::Reach around_routine = floor(routine_noise());
  values_.learn(point, plain, widening);
  for (CycleView& view : cycles_) {
    if (!view.routine) continue;
    view.side.add(view.routine->contains(point.value) ? 0 : std::copysign(1.0, point.value - view.routine->lower));
    view.excess.learn({point.time, excess_over(*view.routine, point.value)}, around_routine, widening);
  }
  if (const std::optional<Span>& daily = cycles_[0].routine) add_distance(from_routine_, point.value - daily->middle());
  if (lately_.count() > 0) {
    const double jump = point.value - lately_.value();
    jumps_.learn({point.time, jump}, jump, plain, widening);
    add_distance(from_neighbour_, point.value - previous_);
  }
  note_recent(point.value);
  routine_.learn(time_, point.value);
  previous_ = point.value;
  is_whole_ = is_whole_ && point.value == std::floor(point.value);
}

}  // namespace tidemark
