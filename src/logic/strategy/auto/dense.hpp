#pragma once

#include <optional>

#include "logic/strategy/auto/habits.hpp"

namespace tidemark {

/// Judges a series of several points a day, by a state that it carries from one point to the next.
class DenseModel {
 public:
  explicit DenseModel(const AutoOptions& options) : options_{options} {}

  void learn(Point point);
  [[nodiscard]] Judgement judge(Point candidate);

 private:
  /// From an alarm on, what was usual before it. The habits soon take in a level that lasts, and this does not.
  struct Departure {
    Habits before;
    Timestamp began;
    bool is_upward;
    Spell trial{};
    double points_away = 0;
    Timestamp last_away = began;

    [[nodiscard]] bool is_away(Span level, double value) const {
      return is_upward ? value > level.upper : value < level.lower;
    }
  };
  void follow_departure(Point point, WallTime wall);

  const AutoOptions& options_;
  Habits habits_;
  std::optional<Departure> departure_;
  std::int64_t zeros_in_a_row_ = 0;
};

}  // namespace tidemark
