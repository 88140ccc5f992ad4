#include "logic/strategy/shift/cycle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "logic/model/bounds.hpp"
#include "logic/strategy/spacing.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_longest_tried = 62;  // Beyond it, only a day and a week are.
constexpr std::size_t k_fewest_cycles = 3;
constexpr std::size_t k_pairs_compared = 150;
constexpr double k_jump = 4;  // In deviations.
constexpr double k_plain_dip = 0.75;
constexpr double k_better_than_shorter = 0.85;  // A multiple of the period does about as well as the period.

/// Each point's place in steps of time, so that a missing day does not move the weekdays.
std::vector<std::size_t> places_of(Points series, Millis step) {
  std::vector<std::size_t> places(series.size());
  for (std::size_t i = 1; i < series.size(); ++i) {
    const std::int64_t steps = (series[i].time - series[i - 1].time + step / 2) / step;
    places[i] = places[i - 1] + static_cast<std::size_t>(std::max<std::int64_t>(1, steps));
  }
  // Runs that come when they will, as a project's commits do, are simply counted.
  if (places.back() > 2 * series.size()) std::iota(places.begin(), places.end(), std::size_t{0});
  return places;
}

/// How far the newest values are from those `lag` before them, beyond what a steady trend explains. NaN marks a gap.
double distance_at(const Values& grid, std::size_t lag) {
  const std::size_t pairs = std::min(grid.size() - lag, std::max(k_pairs_compared, 2 * lag));
  Values changes;
  changes.reserve(pairs);
  for (std::size_t i = grid.size() - pairs; i < grid.size(); ++i) {
    if (const double change = grid[i] - grid[i - lag]; !std::isnan(change)) changes.push_back(change);
  }
  if (changes.size() < 2) return k_no_value;
  const double trend = quantile_in_place(changes, 0.5);
  double total = 0;
  for (const double change : changes) total += std::abs(change - trend);
  return total / static_cast<double>(changes.size());
}

/// A period is a lag at which values are much nearer to each other than at a shorter one.
std::size_t find_period(const Values& grid, Millis step) {
  const std::size_t longest = grid.size() / k_fewest_cycles;
  std::vector<std::size_t> lags(std::min(longest, k_longest_tried));
  std::iota(lags.begin(), lags.end(), std::size_t{1});
  for (const Millis length : {k_day / 2, k_day, 7 * k_day / 2, 7 * k_day}) {
    const auto lag = static_cast<std::size_t>(length / step);
    if (lag > k_longest_tried && lag <= longest) lags.push_back(lag);
  }
  const double by_chance = 1 - 2.5 / std::sqrt(static_cast<double>(grid.size()));
  double farthest = 0;
  double nearest = k_infinity;
  std::size_t period = 0;
  for (const std::size_t lag : lags) {
    const double distance = distance_at(grid, lag);
    const double to_beat = 2 * lag > 3 * period ? k_better_than_shorter * nearest : nearest;
    if (distance < std::min(k_plain_dip, by_chance) * farthest && distance < to_beat) {
      period = lag;
      nearest = distance;
    }
    farthest = std::max(farthest, distance);
  }
  return period;
}

/// The values without those jumps that other cycles do not have at the same place: the shifts and the spikes.
Values without_jumps(const Values& values, const std::vector<std::size_t>& places, std::size_t period) {
  std::vector<Values> changes(period);
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (places[i] == places[i - 1] + 1) changes[places[i] % period].push_back(values[i] - values[i - 1]);
  }
  Values usual;
  for (Values& at_place : changes) usual.push_back(quantile_in_place(at_place, 0.5));
  Values surprises(values.size());
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (places[i] == places[i - 1] + 1) surprises[i] = values[i] - values[i - 1] - usual[places[i] % period];
  }
  const double most = k_jump * robust_deviation(surprises);
  Values result = values;
  double jumped = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (std::abs(surprises[i]) > most) jumped += surprises[i];
    result[i] -= jumped;
  }
  return result;
}

/// How far each place in the cycle usually lies from the mean of the cycle around it. Empty if chance explains that.
Values effects_of(const Values& values, const std::vector<std::size_t>& places, std::size_t period) {
  Values totals(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), totals.begin() + 1);
  std::vector<Values> seen(period);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t first = std::min(i - std::min(i, period / 2), values.size() - period);
    seen[places[i] % period].push_back(values[i] -
                                       (totals[first + period] - totals[first]) / static_cast<double>(period));
  }
  Values effects;
  double explained = 0;
  double left = 0;
  for (Values& at_place : seen) {
    const double effect = effects.emplace_back(quantile_in_place(at_place, 0.5));
    explained += effect * effect * static_cast<double>(at_place.size());
    for (const double value : at_place) left += (value - effect) * (value - effect);
  }
  // An F test, at a level that allows for the many periods that were tried.
  const auto fitted = static_cast<double>(period);
  const double by_chance = (3 + 24 / fitted) * left / static_cast<double>(values.size() - period);
  return explained / (fitted - 1) > by_chance ? effects : Values{};
}

}  // namespace

WithoutCycle remove_cycle(Points series) {
  const Millis step = usual_step(series);
  const std::vector<std::size_t> places = places_of(series, step);
  Values values(series.size());
  Values grid(places.back() + 1, k_no_value);
  for (std::size_t i = 0; i < series.size(); ++i) grid[places[i]] = values[i] = series[i].value;
  const std::size_t period = find_period(grid, step);
  if (period == 0) return {std::move(values)};
  const Values effects = effects_of(without_jumps(values, places, period), places, period);
  if (effects.empty()) return {std::move(values)};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= effects[places[i] % period];
  return {std::move(values), period};
}

}  // namespace tidemark
