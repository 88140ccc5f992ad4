#pragma once

#include <algorithm>
#include <chrono>

#include "logic/model/bounds.hpp"
#include "logic/strategy/auto/calendar.hpp"
#include "logic/strategy/detector.hpp"
#include "logic/strategy/settling.hpp"
#include "logic/strategy/spacing.hpp"

namespace tidemark {

struct AutoOptions {
  Zone zone{};
  double widening = 1;  ///< The inverse of the sensitivity.
  Calendar holidays{};

  Direction direction = Direction::both;

  [[nodiscard]] bool is_holiday(WallTime wall) const {
    return holidays.contains(std::chrono::floor<std::chrono::days>(wall));
  }
};

/// The values from `lower` to `upper`.
struct Span {
  double lower = -k_infinity;
  double upper = k_infinity;

  [[nodiscard]] bool contains(double value) const { return value >= lower && value <= upper; }
  [[nodiscard]] double middle() const { return lower / 2 + upper / 2; }
  void narrow_to(Span other) {
    lower = std::max(lower, other.lower);
    upper = std::min(upper, other.upper);
  }
  void take_in(Span other) {
    lower = std::min(lower, other.lower);
    upper = std::max(upper, other.upper);
  }
};
constexpr Span k_empty_span{k_infinity, -k_infinity};

/// Makes the judgement a warning of a shift that has lasted since `began`. `before` is what was normal until then.
void warn_of_shift(Judgement& judgement, Timestamp began, const Verdict& before, const Zone& zone);

[[nodiscard]] constexpr bool is_dense(Millis step) { return step <= k_day / 2; }

}  // namespace tidemark
