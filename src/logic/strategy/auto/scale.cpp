#include "logic/strategy/auto/scale.hpp"

#include <numeric>

namespace tidemark {
namespace {

constexpr double k_small_count = 50;
constexpr double k_far_from_empty = 8;  // Chance turns such a count into 0 once in 3,000 times.
constexpr double k_anscombe = 0.375;    // With this added, the root of a Poisson count has a deviation of 1/2.
constexpr double k_least_share_noise = 0.004;
constexpr double k_least_relative_noise = 0.00025;

double signed_root(double value) { return std::copysign(std::sqrt(std::abs(value)), value); }

/// Whether counts vary about as much as chance makes them, unlike the number of regions, which hardly moves.
bool varies_by_chance(const Values& counts, double typical) {
  const auto changes =
      std::transform_reduce(counts.begin() + 1, counts.end(), counts.begin(), 0.0, std::plus{}, std::not_equal_to{});
  const double share = changes / static_cast<double>(counts.size());
  return typical <= 1 ? share > 0.1 : share > 0.5 && noise_between_neighbours(counts) > 0.4 * std::sqrt(typical);
}

/// The values without long runs of zeros, where the series has otherwise been well above 0: an outage, however long,
/// must not make nothing look like a usual value.
Values without_outages(const Values& values) {
  Values kept;
  std::size_t longest_stretch = 0;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::find_if(run, values.end(), [&](double value) { return (value == 0) != (*run == 0); });
    if (*run != 0) longest_stretch = std::max(longest_stretch, static_cast<std::size_t>(end - run));
    if (*run != 0 || end - run < 5) kept.insert(kept.end(), run, end);
    run = end;
  }
  return longest_stretch >= 14 ? kept : values;
}

}  // namespace

Scale::Scale(const Values& all, double candidate) {
  const Values history = without_outages(all);
  const auto [least, most] = std::ranges::minmax(history);
  const auto is_whole = [](double value) { return value == std::floor(value); };
  const bool whole = is_whole(candidate) && std::ranges::all_of(history, is_whole);
  whole_ = whole;
  const double typical = median(history);
  const auto share_of = [&](const auto& test) {
    return static_cast<double>(std::ranges::count_if(history, test)) / static_cast<double>(history.size());
  };
  const bool is_share = least >= 0 && most <= 1;
  if (is_share && typical > 0.8 && (!whole || share_of([](double value) { return value == 1; }) > 0.9)) {
    shape_ = Shape::missing_share;
    least_noise_ = k_least_share_noise;
  } else if (share_of([](double value) { return value < 0; }) > 0.02) {
    least_noise_ = std::max(k_least_relative_noise * std::abs(typical), whole ? 0.3 : 0);
  } else if (whole && typical < k_small_count) {
    shape_ = Shape::root;
    unit_ = k_anscombe;
    Values counts = history;
    is_never_empty_ = quantile_in_place(counts, 0.05) >= k_far_from_empty;
    least_noise_ = varies_by_chance(history, typical) ? 0.45 : 0.3 * (to(typical + 1) - to(typical));
  } else if (share_of([](double value) { return value <= 0; }) > 0.1) {
    shape_ = Shape::root;
    least_noise_ = whole ? 0.45 : is_share ? k_least_share_noise : k_least_relative_noise * std::sqrt(most);
  } else {
    shape_ = Shape::log;
    unit_ = typical * 1e-6;
    least_noise_ = std::max(k_least_relative_noise, whole ? 0.3 / typical : 0);
  }
  least_noise_ = std::max(least_noise_, 1e-150);  // Whose square is not yet 0.
}

double Scale::to(double value) const {
  switch (shape_) {
    case Shape::log:
      return std::log(std::max(value, unit_));
    case Shape::root:
      return signed_root(value + unit_);
    case Shape::missing_share:
      return -signed_root(1 - value);
    default:
      return value;
  }
}

std::pair<double, double> Scale::range(double lower, double upper, double candidate) const {
  lower = from(lower);
  upper = from(upper);
  if (shape_ == Shape::missing_share) return {lower, candidate > 1 ? upper : std::min(upper, 1.0)};
  if (shape_ == Shape::root && candidate >= 0) lower = std::max(lower, 0.0);
  return whole_ && std::ceil(lower) <= std::floor(upper) ? std::pair{std::ceil(lower), std::floor(upper)}
                                                         : std::pair{lower, upper};
}

double Scale::from(double scaled) const {
  switch (shape_) {
    case Shape::log:
      return std::exp(scaled);
    case Shape::root:
      return scaled * std::abs(scaled) - unit_;
    case Shape::missing_share:
      return 1 + scaled * std::abs(scaled);
    default:
      return scaled;
  }
}

}  // namespace tidemark
