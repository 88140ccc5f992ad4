#pragma once

#include "logic/strategy/auto/options.hpp"

namespace tidemark {

/// The range in which `candidate` is normal, by a model that is fitted anew to the last points. Where several levels
/// are normal, it is that of the nearest. It is for series of a point a day or fewer.
[[nodiscard]] Judgement forecast(Points history, Millis step, Point candidate, const AutoOptions& options);

}  // namespace tidemark
