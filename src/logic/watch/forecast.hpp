#pragma once

#include <span>
#include <vector>

#include "logic/model/bounds.hpp"
#include "logic/watch/schedule.hpp"

namespace tidemark {

/// A week shows each weekday once, so that none comes as a surprise.
constexpr std::size_t k_nights_to_learn = 7;

/// A signal's value on one night, on a scale where its noise is about even.
struct ScaledValue {
  const When* when = nullptr;
  double value = 0;
};

/// One way to foretell a signal, with how well it foretold the past.
struct Forecast {
  double expected = 0;
  double noise = k_infinity;
  double farthest_rise = 0;
  double farthest_fall = 0;

  double freedom = 1;
  double reach = 1;  ///< How much less sure it is of tonight, for the nights that it has not seen.
  bool is_weekly = false;

  /// The noise to one side, widened for an error in the past that lay farther out than that explains.
  [[nodiscard]] double noise_towards(double error, double least) const;
};

/// Of a steady level, the last week's and a walk with drift, each with weekdays, a weekend or neither: that which
/// foretold the past best, after a charge for each number that it fitted. It takes three values, oldest first.
[[nodiscard]] Forecast best_forecast(std::span<const ScaledValue> past, const When& tonight);

}  // namespace tidemark
