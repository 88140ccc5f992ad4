#pragma once

#include <limits>
#include <string>

namespace tidemark {

constexpr double k_infinity = std::numeric_limits<double>::infinity();
constexpr double k_no_value = std::numeric_limits<double>::quiet_NaN();

/// A value and its expected range, for people, with as many digits as it takes to tell them apart.
struct Comparison {
  std::string value;
  std::string range;  ///< "95 to 105", "at least 95", "exactly 1" or "any value".
};
[[nodiscard]] Comparison compare_in_words(double value, double lower, double upper);

}  // namespace tidemark
