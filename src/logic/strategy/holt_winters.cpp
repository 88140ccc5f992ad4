// Deequ's additive Holt-Winters.

#include <nlopt.h>

#include <array>
#include <cmath>
#include <numeric>

#include "logic/strategy/detector.hpp"

namespace tidemark {
namespace {

using Smoothing = std::array<double, 3>;  // Of the level, the trend and the season.

class Model {
 public:
  Model(Points training, std::size_t period) : season_(period) {
    const auto mean = [&](std::size_t first) {
      double total = 0;
      for (const Point& point : training.subspan(first, period)) total += point.value;
      return total / static_cast<double>(period);
    };
    level_ = mean(0);
    trend_ = (mean(period) - level_) / static_cast<double>(period);
    for (std::size_t i = 0; i < period; ++i) season_[i] = training[i].value - level_;
  }

  [[nodiscard]] double forecast() const { return level_ + trend_ + season_[at_]; }

  /// Returns the forecast's error.
  double take(double value, const Smoothing& smoothing) {
    const double error = value - forecast();
    level_ += trend_ + smoothing[0] * error;
    trend_ += smoothing[1] * smoothing[0] * error;
    season_[at_] += smoothing[2] * error;
    at_ = at_ + 1 == season_.size() ? 0 : at_ + 1;
    return error;
  }

 private:
  double level_;
  double trend_;
  std::vector<double> season_;
  std::size_t at_ = 0;
};

struct Problem {
  Points training;
  Model start;
  double unit = 1;  ///< Makes the search the same for a metric in any unit.

  [[nodiscard]] double squared_errors(const Smoothing& smoothing) const {
    Model model = start;
    double total = 0;
    for (const Point& point : training) total += std::pow(model.take(point.value, smoothing), 2);
    return std::isfinite(total) ? total / unit : 1e300;  // Some settings make a long series diverge.
  }

  static double objective(unsigned /*size*/, const double* at, double* gradient, void* self) {
    constexpr double k_step = 1e-6;
    const auto& problem = *static_cast<const Problem*>(self);
    const Smoothing smoothing{at[0], at[1], at[2]};
    for (std::size_t i = 0; gradient != nullptr && i < smoothing.size(); ++i) {
      Smoothing above = smoothing;
      Smoothing below = smoothing;
      above[i] += k_step;
      below[i] -= k_step;
      gradient[i] = (problem.squared_errors(above) - problem.squared_errors(below)) / (2 * k_step);
    }
    return problem.squared_errors(smoothing);
  }
};

/// One local search from Deequ's starting point. Its bounded number of passes keeps the whole fit linear.
Smoothing fit(Problem problem) {
  const Smoothing first{0.3, 0.1, 0.1};
  problem.unit = problem.squared_errors(first);
  if (problem.unit == 0) return first;
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> search{nlopt_create(NLOPT_LD_LBFGS, 3), nlopt_destroy};
  nlopt_set_lower_bounds1(search.get(), 0);
  nlopt_set_upper_bounds1(search.get(), 1);
  nlopt_set_min_objective(search.get(), Problem::objective, &problem);
  nlopt_set_ftol_rel(search.get(), 1e-10);
  nlopt_set_maxeval(search.get(), 200);
  Smoothing found = first;
  double least = 0;
  nlopt_optimize(search.get(), found.data(), &least);  // Where it stops for rounding, it has still improved.
  return problem.squared_errors(found) <= 1 ? found : first;
}

class HoltWinters final : public Detector {
 public:
  explicit HoltWinters(const StrategySpec& spec)
      : period_{spec.parameters["period"].given() ? spec.parameters["period"].count(1, 100'000) : 7} {}

  [[nodiscard]] std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const override {
    if (begin < min_points()) return std::vector<Verdict>(end - begin);
    const Points training = series.first(begin);
    Model model{training, period_};
    const Smoothing smoothing = fit({training, model});
    std::vector<double> errors;
    double largest = 0;
    for (const Point& point : training) {
      errors.push_back(std::abs(model.take(point.value, smoothing)));
      largest = std::max(largest, std::abs(point.value));
    }
    const double mean = std::reduce(errors.begin(), errors.end()) / static_cast<double>(begin);
    double squares = 0;
    for (const double error : errors) squares += std::pow(error - mean, 2);
    // The floor keeps rounding from being flagged on a series that repeats exactly.
    const double reach = std::max(1.96 * std::sqrt(squares / static_cast<double>(begin - 1)), 1e-12 * largest);
    std::vector<Verdict> verdicts;
    for (const Point& point : series.subspan(begin, end - begin)) {
      const double expected = model.forecast();
      verdicts.push_back(
          {outcome_of(point.value - expected, -reach, reach), expected - reach, expected + reach, expected});
      model.take(expected, smoothing);
    }
    return verdicts;
  }
  [[nodiscard]] std::size_t min_points() const override { return 2 * period_; }
  [[nodiscard]] bool needs_training() const override { return true; }

 private:
  std::size_t period_;
};

}  // namespace

DetectorPtr make_holt_winters(const StrategySpec& spec) { return std::make_shared<HoltWinters>(spec); }

}  // namespace tidemark
