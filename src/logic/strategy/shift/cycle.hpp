#pragma once

#include "logic/strategy/detector.hpp"
#include "logic/strategy/robust.hpp"

namespace tidemark {

struct WithoutCycle {
  Values values;
  std::size_t period = 0;  ///< In steps of time. It is 0 if no cycle was found.
};

/// The values, less the pattern that repeats in them, if one plainly does. `series` has two points or more.
[[nodiscard]] WithoutCycle remove_cycle(Points series);

}  // namespace tidemark
