#include "logic/strategy/shift/step_fit.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace tidemark {
namespace {

/// Least squares on values and positions that are both centred, where a slope and a step are two plain regressors.
class Regression {
 public:
  explicit Regression(std::span<const double> values)
      : values_{values},
        count_{static_cast<double>(values.size())},
        mean_{std::accumulate(values.begin(), values.end(), 0.0) / count_},
        position_squares_{count_ * (count_ * count_ - 1) / 12} {
    for (std::size_t i = 0; i < values.size(); ++i) {
      position_by_value_ += position(i) * value(i);
      squares_ += value(i) * value(i);
    }
  }

  [[nodiscard]] StepFit best_step(std::size_t least, double slope_cost) const {
    const double by_line = position_by_value_ * position_by_value_ / position_squares_;
    Model best{.at = least, .saved = -std::numeric_limits<double>::infinity()};
    double values_after = 0;
    for (std::size_t at = 1; at + least <= values_.size(); ++at) {
      values_after -= value(at - 1);
      if (at < least) continue;
      const double step_squares = static_cast<double>(at) * (count_ - static_cast<double>(at)) / count_;
      const double positions_after = step_squares * count_ / 2;
      const double flat_size = values_after / step_squares;
      if (const double saved = flat_size * values_after; saved > best.saved) best = {at, flat_size, 0, saved};
      const double overlap = positions_after / position_squares_;
      const double beyond_line = values_after - overlap * position_by_value_;
      const double size = beyond_line / (step_squares - overlap * positions_after);
      if (const double saved = by_line + size * beyond_line - slope_cost; saved > best.saved)
        best = {at, size, position_by_value_ / position_squares_ - overlap * size, saved};
    }
    return describe(best, std::max(0.0, by_line - slope_cost));
  }

 private:
  struct Model {
    std::size_t at = 0;
    double size = 0;
    double slope = 0;
    double saved = 0;
  };

  [[nodiscard]] double position(std::size_t i) const { return static_cast<double>(i) - (count_ - 1) / 2; }
  [[nodiscard]] double value(std::size_t i) const { return values_[i] - mean_; }

  [[nodiscard]] StepFit describe(const Model& model, double saved_without_step) const {
    const double offset = -model.size * (count_ - static_cast<double>(model.at)) / count_;
    double squares = 0;
    double products = 0;
    double previous = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const double error = value(i) - offset - model.slope * position(i) - (i >= model.at ? model.size : 0);
      squares += error * error;
      products += error * previous;
      previous = error;
    }
    constexpr double k_rounding = 1e-12;  // Or the last digits of a perfect line would be a step.
    return {.at = model.at,
            .before = mean_ + offset + model.slope * position(model.at),
            .size = model.size,
            .gain = model.saved - saved_without_step - k_rounding * squares_,
            .variance = squares / (count_ - 2),
            .correlation = squares > 0 ? products / squares : 0};
  }

  std::span<const double> values_;
  double count_;
  double mean_;
  double position_squares_;
  double position_by_value_ = 0;
  double squares_ = 0;
};

}  // namespace

StepFit fit_step(std::span<const double> values, std::size_t least, double slope_cost) {
  return Regression{values}.best_step(least, slope_cost);
}

}  // namespace tidemark
