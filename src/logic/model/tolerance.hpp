#pragma once

#include <algorithm>
#include <cmath>

namespace tidemark {

/// A deviation this small never fails.
struct Tolerance {
  double absolute = 0;
  double relative = 0;

  [[nodiscard]] double around(double value) const { return std::max(absolute, relative * std::abs(value)); }
};

}  // namespace tidemark
