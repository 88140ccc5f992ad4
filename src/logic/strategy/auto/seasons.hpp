#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "logic/strategy/robust.hpp"

namespace tidemark {

/// What the calendar adds to a series' level.
struct Seasons {
  Values effects{};      ///< For each point of the history, and last for the candidate.
  Values also_normal{};  ///< Further effects that the candidate may have: seen before, but too seldom to expect.

  double lowest = 0;   ///< The effect of the quietest place.
  double fitted = 0;   ///< How many numbers were learnt, each of which makes past errors look smaller than they are.
  std::string when{};  ///< "on a Tuesday", where that matters.
};

/// Learns weekdays and the turn of the month, as far as `step` and the evidence allow.
/// `times` has one more element than `values`: the candidate's.
[[nodiscard]] Seasons learn_seasons(const std::vector<WallTime>& times, const Values& values, Millis step,
                                    double least_noise);

}  // namespace tidemark
