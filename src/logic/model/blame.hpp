#pragma once

#include <span>
#include <vector>

namespace tidemark {

/// The parts of a whole, such as the segments of a table, that most of its move comes from.
struct Blame {
  std::vector<std::size_t> parts{};  ///< Their places, the one that moved farthest first.
  double share = 0;                  ///< Of the whole's move, which they have together.

  /// Whether so little is left that it needs no cause of its own.
  [[nodiscard]] bool explains_it() const;
};

/// The fewest parts that explain the move, or the `most` that come nearest. One that moved the other way is none.
[[nodiscard]] Blame blame(double whole_move, std::span<const double> part_moves, std::size_t most);

[[nodiscard]] inline bool explains(double part_move, double whole_move) {
  return blame(whole_move, {&part_move, 1}, 1).explains_it();
}

}  // namespace tidemark
