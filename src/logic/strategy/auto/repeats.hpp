#pragma once

#include <optional>

#include "logic/strategy/auto/options.hpp"

namespace tidemark {

// Faults that no band shows: a value that repeats where none does, and one that stays away where all repeat.

/// How many values in a row the candidate repeats, if chance would hardly do that to this series. Else 0.
[[nodiscard]] std::size_t stuck_for(Points history, Millis step, double value);

/// The count that comes at this time each day or week, if the candidate is 0 instead.
[[nodiscard]] std::optional<double> missing_count(Points history, Millis step, Point candidate);

}  // namespace tidemark
