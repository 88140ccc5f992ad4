#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tidemark/series.hpp"

namespace tidemark {

/// A bound that may be computed from a metric's earlier values, such as avg(last(7)) * 0.9.
struct Formula {
  enum class Op { number, add, subtract, multiply, divide, last, index, abs, avg, median, min, max, sum, deviation };
  Op op = Op::number;
  double number = 0;      ///< Or how many values `last` lists, or the place that `index` takes.
  std::string literal{};  ///< Of a plain number, with every digit.
  std::vector<Formula> operands{};

  /// How many earlier values it looks at. 0 for a constant.
  [[nodiscard]] std::size_t reach() const;
  /// How many it cannot do without.
  [[nodiscard]] std::size_t points_needed() const;
  /// Whether it gives several numbers, which only a function can take.
  [[nodiscard]] bool is_list() const { return op == Op::last && number > 1; }
  /// `history` is oldest first, and has the points that are needed.
  [[nodiscard]] double value(std::span<const Point> history) const;
};

enum class Comparator { equal, unequal, less, at_most, greater, at_least, between, not_between, in, not_in };

}  // namespace tidemark
