#pragma once

#include <optional>

#include "logic/strategy/robust.hpp"

namespace tidemark {

/// What a series without seasons is expected to do next.
struct Level {
  double next = 0;
  std::optional<double> former{};  ///< Where it was before a recent shift, which may yet prove to be an incident.
  double settling = 0;             ///< How unsure `next` still is after a shift, as a share of the noise's variance.
  double noise = 0;                ///< Between neighbours, which a shift hardly moves.
  Values errors{};                 ///< Of each past value's own forecast.
};

/// Follows the values with several small smoothers that keep outliers out, and takes the one that erred least.
/// `gaps` has, for each value and last for the candidate, the steps of time since the value before.
[[nodiscard]] Level follow_level(const Values& values, const Values& gaps, double least_noise);

}  // namespace tidemark
