#pragma once

#include <optional>
#include <vector>

#include "logic/strategy/auto/gauge.hpp"

namespace tidemark {

/// Remembers the lowest and highest value of each quarter of an hour, for five weeks.
class Routine {
 public:
  enum class Cycle { day, week };

  Routine();
  void learn(WallTime time, double value);
  /// What most days, or most weeks, have brought around this time. "Around" is wide enough for a job that wanders.
  /// Nothing if no earlier cycle has a value there.
  [[nodiscard]] std::optional<Span> usual(WallTime time, Cycle cycle) const;

  /// Times with the same number have the same `usual`.
  [[nodiscard]] static std::int64_t slot_of(WallTime time);

 private:
  struct Slot {
    std::int64_t number = std::numeric_limits<std::int64_t>::min();
    Span values = k_empty_span;
  };
  [[nodiscard]] static std::size_t place_of(std::int64_t number);
  [[nodiscard]] Span seen_around(std::int64_t number, std::int64_t reach) const;

  std::vector<Slot> ring_;
  std::optional<std::int64_t> newest_;
  RunningMean slots_apart_{16};
};

}  // namespace tidemark
