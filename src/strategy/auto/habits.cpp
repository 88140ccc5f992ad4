#include "strategy/auto/habits.hpp"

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

Habits::Gauges Habits::gauges() { return {Gauge{1}, Gauge{tuning::k_short_horizon}, Gauge{tuning::k_long_horizon}}; }

void Habits::turn_to(WallTime time) {
  time_ = time;
  if (std::exchange(slot_, Routine::slot_of(time)) == slot_) return;
  for (CycleView& view : cycles_) view.routine = routine_.usual(time, view.cycle);
}

Gauge::Reach Habits::floor(double noise) const {
  const double least =
      std::max(tuning::k_routine_width * noise, k_least_relative_reach * std::abs(values_[0].centre()));
  return {least, is_whole_ ? std::max(least, k_stray_count) : least};
}

/// Neighbours overstate the noise of a series that follows a steep routine, and the routine that of one that drifts.
double Habits::routine_noise() const { return std::min(from_neighbour_.value(), from_routine_.value()); }

/// Bursts that come by chance leave a routine too, against which they would only be counted a second time.
bool Habits::explains_the_swings(const CycleView& view) const {
  const Gauge::Reach left = view.excess[0].habit();
  const Gauge::Reach whole = values_[0].habit();
  return left.below + left.above <= tuning::k_unexplained * (whole.below + whole.above);
}

Habits::Outlook Habits::outlook(double widening, bool is_holiday) const {
  Outlook outlook{.level = {}, .all = {}, .expected = lately_.value()};
  for (const Gauge& gauge : values_) outlook.level.narrow_to(gauge.usual(floor(0), widening));
  // However wide its swings, a series that has kept well above nothing is not expected to come near it.
  if (const double low = values_[0].low_mark();
      low > (is_whole_ ? k_never_empty_count : 0) && outlook.level.lower > -k_infinity)
    outlook.level.lower = std::max(outlook.level.lower, tuning::k_near_nothing * low);
  for (const CycleView& view : cycles_) {
    if (!view.routine || is_holiday || !explains_the_swings(view)) continue;
    Span excess;
    for (const Gauge& gauge : view.excess) excess.narrow_to(gauge.usual(floor(routine_noise()), widening));
    const double width = outlook.level.upper - outlook.level.lower;
    outlook.level.narrow_to(
        {view.routine->lower + std::min(excess.lower, 0.0), view.routine->upper + std::max(excess.upper, 0.0)});
    if (outlook.level.upper - outlook.level.lower < 0.8 * width) {
      outlook.narrowest = view.cycle;
      outlook.expected = view.routine->middle();
    }
  }
  const Span jump = jumps_.usual(floor(0), widening);
  outlook.all = outlook.level;
  outlook.all.narrow_to({lately_.value() + jump.lower, lately_.value() + jump.upper});
  if (outlook.all.lower > outlook.all.upper) outlook.all = outlook.level;
  return outlook;
}

void Habits::follow(double value) {
  for (Gauge& gauge : values_) gauge.follow(value);
  for (CycleView& view : cycles_) {
    if (!view.routine) continue;
    for (Gauge& gauge : view.excess) gauge.follow(excess_over(*view.routine, value));
  }
  lately_.add(value);
}

void Habits::learn(Point point, double widening) {
  const auto teach = [&](Gauge& gauge, double signal, Gauge::Reach least) {
    const bool is_news = !gauge.usual(least, widening).contains(signal);
    gauge.follow(signal);
    gauge.learn(point.time, is_news);
  };
  const auto add_distance = [](RunningMean& mean, double distance) {
    const bool is_settled = mean.count() > 20 && mean.value() > 0;
    mean.add(is_settled ? std::min(std::abs(distance), tuning::k_dense_clip * mean.value()) : std::abs(distance));
  };
  const Gauge::Reach plain = floor(0);
  const Gauge::Reach around_routine = floor(routine_noise());
  for (Gauge& gauge : values_) teach(gauge, point.value, plain);
  for (CycleView& view : cycles_) {
    if (!view.routine) continue;
    for (Gauge& gauge : view.excess) teach(gauge, excess_over(*view.routine, point.value), around_routine);
  }
  if (const std::optional<Span>& daily = cycles_[0].routine) add_distance(from_routine_, point.value - daily->middle());
  if (lately_.count() > 0) {
    teach(jumps_, point.value - lately_.value(), plain);
    add_distance(from_neighbour_, point.value - previous_);
  }
  lately_.add(point.value);
  routine_.learn(time_, point.value);
  previous_ = point.value;
  is_whole_ = is_whole_ && point.value == std::floor(point.value);
}

}  // namespace tidemark
