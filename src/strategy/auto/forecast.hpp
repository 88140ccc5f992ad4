#pragma once

#include <string>

#include "strategy/auto/calendar.hpp"
#include "strategy/detector.hpp"

namespace tidemark {

struct AutoOptions {
  Zone zone{};
  double widening = 1;  ///< The inverse of the sensitivity.
  Calendar holidays{};
};

/// The usual time between points. `points` has two or more.
[[nodiscard]] Millis usual_step(Points points);

/// The range in which `candidate` is normal. Where several levels are, it is that of the nearest.
[[nodiscard]] Judgement forecast(Points history, Point candidate, const AutoOptions& options);

}  // namespace tidemark
