#include "logic/strategy/auto/band.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "logic/strategy/auto/tuning.hpp"
#include "logic/strategy/robust.hpp"

namespace tidemark {
namespace {

/// An error that this side of the series reaches now and then. A run of them counts once, as one incident is no habit.
double habitual_excursion(std::span<const double> errors, double side, double noise) {
  Values peaks;
  bool in_run = false;
  for (const double error : errors) {
    const bool off = error * side > 2 * noise;
    if (off && in_run) peaks.back() = std::max(peaks.back(), error * side);
    if (off && !in_run) peaks.push_back(error * side);
    in_run = off;
  }
  const auto rank = static_cast<std::size_t>(1.5 + tuning::k_tail_share * static_cast<double>(errors.size()));
  if (peaks.size() <= rank) return 0;
  std::ranges::nth_element(peaks, peaks.begin() + static_cast<std::ptrdiff_t>(rank), std::greater{});
  return peaks[rank];
}

/// A mean that forgets.
class FadingMean {
 public:
  explicit FadingMean(double memory) : memory_{memory} {}
  void add(double value) {
    total_ = total_ * memory_ + value;
    weight_ = weight_ * memory_ + 1;
  }
  [[nodiscard]] double value() const { return weight_ == 0 ? 0 : total_ / weight_; }

 private:
  double memory_;
  double total_ = 0;
  double weight_ = 0;
};

/// The deviation of ordinary errors. A large error counts for no more than the series' habit, and a gross one is an
/// incident, not noise. A spell of unrest raises it for as long as the spell lasts.
double current_noise(std::span<const double> errors, double least_noise) {
  Values sizes{errors.begin(), errors.end()};
  for (double& size : sizes) size = std::abs(size);
  const double rough = std::max(least_noise, robust_deviation(sizes));
  const double habit = std::clamp(habitual_excursion(sizes, 1, rough) / rough, tuning::k_gate, tuning::k_clip);
  FadingMean usual{tuning::k_memory};
  FadingMean recent{tuning::k_recent_memory};
  for (const double size : sizes) {
    const double counted = size / rough > tuning::k_gross ? tuning::k_gate : size / rough;
    usual.add(std::pow(std::min(counted, habit), 2));
    recent.add(std::pow(std::min(counted, tuning::k_clip), 2));
  }
  return std::max(least_noise, rough * std::sqrt(std::max(usual.value(), recent.value() - usual.value())));
}

/// Noise that has been close to normal earns a narrow band. Heavy tails promise errors beyond those seen so far.
double tail_factor(std::span<const double> errors, double least_noise) {
  constexpr std::size_t k_fewest_with_a_tail = 28;
  if (errors.size() < k_fewest_with_a_tail) return 1;
  Values sizes{errors.begin(), errors.end()};
  for (double& size : sizes) size = std::abs(size);
  // Each is the deviation that normal noise with this quantile would have.
  const double by_tail = quantile_in_place(sizes, 0.95) / 1.96;
  const double by_middle = std::max(0.8 * least_noise, quantile_in_place(sizes, 0.5) / 0.6745);
  return std::clamp(1 + tuning::k_heavy_tails * (by_tail / by_middle - tuning::k_normal_tails), 1.0,
                    tuning::k_heaviest_tails);
}

}  // namespace

Band calibrate(std::span<const double> errors, double fitted, double settling, double least_noise) {
  const auto count = static_cast<double>(errors.size());
  fitted = std::min(fitted, count / 2);
  const double noise = current_noise(errors, least_noise);
  // As with Student's t, a deviation that rests on few errors needs a wider band for the same rate of false alarms.
  const double few = noise > tuning::k_near_floor * least_noise ? 1 + tuning::k_few_errors / (count - fitted) : 1;
  const double reach = tuning::k_width * few * tail_factor(errors, least_noise) * noise *
                       std::sqrt((count + fitted) / (count - fitted) + settling);
  const auto side = [&](double sign) {
    const double excess = habitual_excursion(errors, sign, noise) - tuning::k_normal_peak * noise;
    return std::clamp(reach + tuning::k_tail_margin * excess, reach, tuning::k_tail_cap * reach);
  };
  return {side(-1), side(1)};
}

}  // namespace tidemark
