#pragma once

#include <string>

#include "base/setting.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {

/// A fixed condition on a value: `>= 0.98`, `between 1 and 5`, `!= 0`, or a bare number.
struct Expectation {
  std::string text;
  double lower = -k_infinity;
  double upper = k_infinity;
  bool strict = false;   ///< The bound itself is not allowed.
  bool negated = false;  ///< Anything but the bound is.

  /// A bound may be a percentage and, with `takes_durations`, a duration in seconds. Throws UsageError.
  [[nodiscard]] static Expectation parse(const Setting& setting, bool takes_durations = false);
  /// A value within 1e-12 of a bound, relatively, is taken to be on it: 0.1 + 0.2 is at most 0.3, and not above it.
  [[nodiscard]] bool met_by(double value) const;
};

}  // namespace tidemark
