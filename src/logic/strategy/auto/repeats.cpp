#include "logic/strategy/auto/repeats.hpp"

#include <algorithm>
#include <cmath>

#include "logic/strategy/auto/tuning.hpp"
#include "logic/strategy/robust.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_repeat_points = 120;
constexpr std::size_t k_fewest_repeat_points = 14;
constexpr std::size_t k_longest_repeat = 3000;
constexpr int k_cycles_to_be_regular = 4;

/// The coarsest power of ten of which all values are multiples.
double resolution(Points points) {
  double unit = 1e6;
  for (const Point& point : points) {
    while (unit > 1e-12 && std::abs(std::remainder(point.value, unit)) > 1e-6 * unit) unit /= 10;
  }
  return unit;
}

/// Whether the series' counts are, nine times in ten, what they were a cycle before.
bool repeats_itself(Points history, Millis cycle, Millis step) {
  std::size_t counts = 0;
  std::size_t same = 0;
  for (const Point& point : history.last(std::min(history.size(), k_repeat_points))) {
    const double before = value_near(history, point.time - cycle, step);
    if (std::isnan(before) || (before == 0 && point.value == 0)) continue;
    ++counts;
    same += before == point.value ? 1 : 0;
  }
  return 10 * same >= 9 * counts;
}

std::optional<double> regular_count(Points history, Millis cycle, Millis step, Timestamp time) {
  Timestamp last = time - cycle;
  while (time - last < settling::k_old_level_passes && value_near(history, last, step) == 0) last -= cycle;
  const double count = value_near(history, last, step);
  if (!(count > 0)) return std::nullopt;
  for (int back = 1; back < k_cycles_to_be_regular; ++back) {
    if (value_near(history, last - back * cycle, step) != count) return std::nullopt;
  }
  const auto after = std::ranges::upper_bound(history, last + step / 2, {}, &Point::time);
  return repeats_itself({history.begin(), after}, cycle, step) ? std::optional{count} : std::nullopt;
}

}  // namespace

std::size_t stuck_for(Points history, Millis step, double value) {
  if (value == 0) return 0;
  history = history.last(std::min(history.size(), k_longest_repeat));
  std::size_t repeats = 0;
  for (; !history.empty() && history.back().value == value; history = history.first(history.size() - 1)) ++repeats;
  if (repeats == 0 || history.size() < k_fewest_repeat_points) return 0;
  history = history.last(std::min(history.size(), k_repeat_points));
  Values values;
  double runs = 0;
  for (std::size_t i = 0; i < history.size(); ++i) {
    values.push_back(history[i].value);
    const bool starts_run =
        i > 0 && values[i] == values[i - 1] && values[i] != 0 && (i == 1 || values[i] != values[i - 2]);
    runs += starts_run ? 1 : 0;
  }
  const auto count = static_cast<double>(values.size());
  Values steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(std::abs(values[i] - values[i - 1]));
  // Repeats are as likely as a step is to be smaller than the resolution, or as they have been, bar two incidents.
  const double by_resolution = 0.15 * resolution(history) / quantile_in_place(steps, 0.3);
  if (runs > 2 + count / 50 || std::ranges::count(values, value) > 1) return 0;
  const double points_a_day = std::max(1.0, std::chrono::duration<double>{k_day} / step);
  return points_a_day * std::pow(by_resolution, static_cast<double>(repeats)) < tuning::k_stuck ? repeats : 0;
}

std::optional<double> missing_count(Points history, Millis step, Point candidate) {
  if (candidate.value != 0) return std::nullopt;
  for (const Millis cycle : {k_day, 7 * k_day}) {
    if (2 * step > cycle) continue;
    if (const auto count = regular_count(history, cycle, step, candidate.time)) return count;
  }
  return std::nullopt;
}

}  // namespace tidemark
