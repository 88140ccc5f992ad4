#include "logic/model/bounds.hpp"

#include <cmath>

#include "base/text.hpp"

namespace tidemark {

Comparison compare_in_words(double value, double lower, double upper) {
  int digits = 5;
  const auto confused = [&](double a, double b) {
    return a != b && short_number(a, digits) == short_number(b, digits);
  };
  while (digits < 17 && (confused(value, lower) || confused(value, upper) || confused(lower, upper))) ++digits;
  const std::string from = short_number(lower, digits);
  const std::string to = short_number(upper, digits);
  std::string range = "any value";
  if (std::isfinite(lower) && std::isfinite(upper)) {
    range = lower == upper ? "exactly " + from : from + " to " + to;
  } else if (std::isfinite(lower) || std::isfinite(upper)) {
    range = std::isfinite(lower) ? "at least " + from : "at most " + to;
  }
  return {short_number(value, digits), range};
}

}  // namespace tidemark
