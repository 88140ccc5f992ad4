#pragma once

#include <vector>

#include "logic/strategy/detector.hpp"

namespace tidemark {

struct Shift {
  std::size_t at;  ///< The first point on the new level.
  double before;
  double after;
  double least;  ///< The smallest shift that would have been found there.
};

struct ShiftRule {
  std::size_t min_size = 3;  ///< The fewest points that make a level.
  double threshold = 5;      ///< In standard errors.
};

/// The lasting shifts of a series' level, oldest first. A trend, a season and a spike are none.
[[nodiscard]] std::vector<Shift> find_shifts(Points series, const ShiftRule& rule);

}  // namespace tidemark
