#include "logic/strategy/shift/shifts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <functional>
#include "logic/strategy/robust.hpp"
#include "logic/strategy/shift/cycle.hpp"
#include "logic/strategy/shift/step_fit.hpp"

namespace tidemark {
namespace {

constexpr double k_slope_cost = 8;  // In variances, as the squared threshold is for a step.
constexpr double k_most_correlation = 0.9;
constexpr double k_points_lost_to_fit =
    15;                             // A step that is placed where it fits best takes some wandering for itself.
constexpr double k_plain_jump = 7;  // In deviations.
constexpr std::size_t k_wandering_lag = 4;
constexpr std::size_t k_points_around = 10;

/// How far each value is from the one `lag` before it.
Values changes_of(std::span<const double> values, std::size_t lag) {
  Values changes(values.size() - lag);
  for (std::size_t i = 0; i < changes.size(); ++i) changes[i] = values[i + lag] - values[i];
  return changes;
}

/// How far each change over `lag` points is from the usual one.
Values surprises_at(const Values& values, std::size_t lag) {
  Values changes = changes_of(values, lag);
  const double trend = quantile_in_place(changes, 0.5);
  for (double& change : changes) change = std::abs(change - trend);
  return changes;
}

/// The deviation of the noise, as values that are `lag` apart show it. A trend and a few shifts do not move it.
double noise_at(const Values& values, std::size_t lag) {
  return robust_deviation(surprises_at(values, lag)) / std::sqrt(2.0);
}

/// A series that seldom moves at all, as a coarse timer's does, has noise all the same. Its few largest moves, which
/// may be a spike and a shift, count for no more than the next.
double noise_of_rare_moves(const Values& values, double rounding) {
  constexpr std::size_t k_largest = 4;
  Values moves = surprises_at(values, 1);
  std::erase_if(moves, [&](double move) { return move <= rounding; });
  if (moves.empty()) return 0;
  std::ranges::sort(moves, std::greater{});
  const double most = moves[std::min(k_largest, moves.size() - 1)];
  double squares = 0;
  for (const double move : moves) squares += std::pow(std::min(move, most), 2);
  return std::sqrt(squares / static_cast<double>(values.size()));
}

/// What counts for the mean of many values, where each is correlated with the one before.
double long_run_variance(double variance, double correlation) {
  correlation = std::clamp(correlation, 0.0, k_most_correlation);
  return variance * (1 + correlation) / (1 - correlation);
}

/// The usual change from one value to the next, near the one at `index`.
double slope_around(std::span<const double> values, std::size_t index) {
  const std::size_t first = index - std::min(index, k_points_around);
  return median(changes_of(values.first(std::min(values.size(), index + k_points_around)).subspan(first), 1));
}

/// Replaces excursions of up to `reach` points.
Values without_spikes(const Values& values, std::size_t reach, double noise) {
  Values result = values;
  Values around(2 * reach + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t first = std::min(i - std::min(i, reach), values.size() - around.size());
    const auto stands_out = [&](double slope) {
      for (std::size_t k = 0; k < around.size(); ++k)
        around[k] = values[first + k] - slope * (static_cast<double>(first + k) - static_cast<double>(i));
      const auto is_near = [&](double other) { return std::abs(values[i] - other) <= 3 * noise; };
      return static_cast<std::size_t>(std::ranges::count_if(around, is_near)) <= reach;
    };
    if (stands_out(0) && stands_out(slope_around(values, i))) result[i] = quantile_in_place(around, 0.5);
  }
  return result;
}

/// Splits a series where a step explains most, for as long as chance could not explain that step.
class Splitter {
 public:
  Splitter(Points points, const ShiftRule& rule) : rule_{rule} {
    Values raw(points.size());
    std::ranges::transform(points, raw.begin(), &Point::value);
    const WithoutCycle series = remove_cycle(points);
    const auto count = static_cast<double>(series.values.size());
    const double rounding = 1e-12 * std::abs(series.values[0]);
    noise_ = noise_at(series.values, 1) * std::sqrt(count / (count - static_cast<double>(series.period)));
    if (std::min(noise_, noise_at(raw, 1)) <= rounding)
      noise_ = rounding + noise_of_rare_moves(series.values, rounding);
    values_ = without_spikes(series.values, std::min(rule.min_size - 1, k_points_around), noise_);
    const double wide =
        std::max(noise_, noise_at(values_, std::clamp<std::size_t>(values_.size() / 4, 2, k_wandering_lag)));
    wandering_ = wide > 0 ? long_run_variance(wide * wide, 1 - std::pow(noise_ / wide, 2)) : 0;
  }

  [[nodiscard]] std::vector<Shift> shifts() const {
    std::vector<std::size_t> cuts{values_.size()};
    for (std::vector<Stretch> open{{0, values_.size()}}; !open.empty();) {
      const Stretch stretch = open.back();
      open.pop_back();
      std::optional<Shift> shift = shift_in(stretch);
      if (!shift) shift = shift_at_largest_jump(stretch);
      if (!shift) continue;
      cuts.push_back(shift->at);
      open.insert(open.end(), {{stretch.from, shift->at}, {shift->at, stretch.to}});
    }
    std::ranges::sort(cuts);
    // An early cut was placed and measured with the later ones still in its way.
    std::vector<Shift> shifts;
    for (std::size_t next = 1; next < cuts.size(); ++next) {
      if (const auto shift = shift_in({shifts.empty() ? 0 : shifts.back().at, cuts[next]})) shifts.push_back(*shift);
    }
    return shifts;
  }

 private:
  struct Stretch {
    std::size_t from;
    std::size_t to;
  };

  [[nodiscard]] std::optional<Shift> shift_in(Stretch stretch) const {
    const std::span values = std::span{values_}.subspan(stretch.from, stretch.to - stretch.from);
    if (values.size() < 2 * rule_.min_size) return std::nullopt;
    const StepFit first = fit_step(values, rule_.min_size, k_slope_cost * noise_ * noise_);
    const StepFit fit = fit_step(values, rule_.min_size, k_slope_cost * variance_for(first, values));
    const double needed = rule_.threshold * rule_.threshold * variance_for(fit, values);
    if (!(fit.gain > needed)) return std::nullopt;
    return Shift{stretch.from + fit.at, fit.before, fit.before + fit.size,
                 std::abs(fit.size) * std::sqrt(needed / fit.gain)};
  }

  /// As a whole, a flight of steps looks like a line. Each is plain among its own neighbours.
  [[nodiscard]] std::optional<Shift> shift_at_largest_jump(Stretch stretch) const {
    const std::size_t reach = std::max(k_points_around, 2 * rule_.min_size);
    if (stretch.to - stretch.from <= 2 * reach) return std::nullopt;
    const Values jumps = changes_of(std::span{values_}.subspan(stretch.from, stretch.to - stretch.from), 1);
    const auto largest = std::ranges::max_element(jumps, {}, [](double jump) { return std::abs(jump); });
    if (std::abs(*largest) < k_plain_jump * noise_) return std::nullopt;
    const auto place = static_cast<std::size_t>(largest - jumps.begin()) + 1;
    return shift_in(
        {stretch.from + place - std::min(place, reach), std::min(stretch.to, stretch.from + place + reach)});
  }

  /// Further steps make what one step leaves look like wandering, and would hide each other. A step that is abrupt, as
  /// no part of a curve is, is therefore held against the wandering between near points alone.
  [[nodiscard]] double variance_for(const StepFit& fit, std::span<const double> values) const {
    const double correlation = fit.correlation * (1 + k_points_lost_to_fit / static_cast<double>(values.size()));
    const double of_rest = long_run_variance(std::max(fit.variance, noise_ * noise_), correlation);
    return wandering_ < of_rest && is_abrupt(fit, values) ? wandering_ : of_rest;
  }

  [[nodiscard]] bool is_abrupt(const StepFit& fit, std::span<const double> values) const {
    const double slope = slope_around(values, fit.at);
    const std::size_t side = std::min(rule_.min_size, k_points_around);
    const Values across = changes_of(values.subspan(fit.at - side, 2 * side), side);
    const double jump = (median(across) - slope * static_cast<double>(side)) * std::copysign(1.0, fit.size);
    return jump > std::max(std::abs(fit.size) / 2, 3 * noise_);
  }

  ShiftRule rule_;
  Values values_;
  double noise_ = 0;
  double wandering_ = 0;
};

}  // namespace

std::vector<Shift> find_shifts(Points series, const ShiftRule& rule) {
  if (series.size() < 2 * rule.min_size) return {};
  return Splitter{series, rule}.shifts();
}

}  // namespace tidemark
