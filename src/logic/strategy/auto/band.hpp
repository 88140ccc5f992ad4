#pragma once

#include <span>

namespace tidemark {

/// How far a value may lie below and above its forecast.
struct Band {
  double below;
  double above;
};

/// Takes the band from the errors of past forecasts. `fitted` and `settling` are as in Seasons and Level.
[[nodiscard]] Band calibrate(std::span<const double> errors, double fitted, double settling, double least_noise);

}  // namespace tidemark
