#pragma once

#include <array>
#include <optional>

#include "logic/strategy/auto/gauge.hpp"
#include "logic/strategy/auto/routine.hpp"

namespace tidemark {

/// What a series of many points a day has shown to be usual, seen in four ways: its values, its jumps, and how far it
/// leaves its routine for the time of day and for the time of week. Each point costs the same, however many came
/// before.
class Habits {
 public:
  /// What is usual for the next value.
  struct Outlook {
    Span level;        ///< By all but the jumps, which say nothing of where the series belongs.
    Span near_recent;  ///< By the jumps alone.
    double expected = 0;
    std::optional<Routine::Cycle> narrowest{};  ///< The routine that narrows the span most, if one does.
  };

  /// Brings the routine to the time of the next value. The other members are about that value.
  void turn_to(WallTime time);
  [[nodiscard]] Outlook outlook(double widening, bool is_holiday) const;
  [[nodiscard]] bool is_never_empty() const;
  /// Moves on, but leaves what is usual as it is.
  void follow(double value, double widening);
  void learn(Point point, double widening);

 private:
  struct CycleView {
    Routine::Cycle cycle;
    std::optional<Span> routine{};
    Gauges excess{};                          ///< Of how far a value lies outside `routine`.
    RunningMean side{tuning::k_long_memory};  ///< The share of values above it, less that of those below.
  };

  [[nodiscard]] Gauge::Reach floor(double noise) const;
  [[nodiscard]] double routine_noise() const;
  void note_recent(double value);
  [[nodiscard]] bool explains_the_swings(const CycleView& view) const;

  Routine routine_;
  WallTime time_{};
  std::optional<std::int64_t> slot_;
  Gauges values_;
  Gauge jumps_{1};
  std::array<CycleView, 2> cycles_{CycleView{Routine::Cycle::day}, CycleView{Routine::Cycle::week}};
  RunningMean lately_{tuning::k_jump_memory};
  RunningMean from_neighbour_{tuning::k_long_memory};
  RunningMean from_routine_{tuning::k_long_memory};
  std::array<double, 9> recent_{};  // A ring of the last values.
  double previous_ = 0;
  bool is_whole_ = true;
};

}  // namespace tidemark
