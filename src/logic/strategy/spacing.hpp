#pragma once

#include "logic/strategy/detector.hpp"

namespace tidemark {

/// The usual time between the newest points. `points` has two or more.
[[nodiscard]] Millis usual_step(Points points);
/// The value within half a step of `time`, or NaN.
[[nodiscard]] double value_near(Points history, Timestamp time, Millis step);

}  // namespace tidemark
