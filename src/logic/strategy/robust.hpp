#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace tidemark {

// Statistics that a few wild values cannot move. Each is 0 for no values.

using Values = std::vector<double>;

/// Interpolated. Reorders the values.
[[nodiscard]] inline double quantile_in_place(Values& values, double position) {
  if (values.empty()) return 0;
  const double place = position * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = place - std::floor(place);
  return fraction == 0 ? *below : *below + fraction * (*std::min_element(below + 1, values.end()) - *below);
}

[[nodiscard]] inline double median(Values values) { return quantile_in_place(values, 0.5); }

/// The standard deviation of normal errors around 0, from the size that two thirds of them stay below.
[[nodiscard]] inline double robust_deviation(Values errors) {
  for (double& error : errors) error = std::abs(error);
  return quantile_in_place(errors, 0.683);
}

/// The standard deviation of the noise on a level that moves slowly or seldom.
[[nodiscard]] inline double noise_between_neighbours(const Values& values) {
  Values steps;
  steps.reserve(values.size());
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(values[i] - values[i - 1]);
  return robust_deviation(std::move(steps)) / std::sqrt(2.0);
}

}  // namespace tidemark
