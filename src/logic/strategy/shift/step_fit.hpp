#pragma once

#include <span>

namespace tidemark {

/// The one step that best explains a stretch of values, beside a constant or a straight line.
struct StepFit {
  std::size_t at = 0;  ///< The first value after the step.
  double before = 0;   ///< Where the level would be there without the step.
  double size = 0;
  double gain = 0;         ///< The squared error that the step saves, against the better of a constant and a line.
  double variance = 0;     ///< Of what is left.
  double correlation = 0;  ///< Of what is left, between neighbours.
};

/// Each side has `least` values or more, so there must be twice as many. A slope is fitted only where it saves more
/// squared error than `slope_cost`.
[[nodiscard]] StepFit fit_step(std::span<const double> values, std::size_t least, double slope_cost);

}  // namespace tidemark
