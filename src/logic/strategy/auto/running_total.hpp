#pragma once

#include <optional>
#include <vector>

#include "logic/strategy/auto/forecaster.hpp"

namespace tidemark {

/// Whether the series only grows, as a table to which loads are added does.
[[nodiscard]] bool is_running_total(Points history);

/// Judges a running total by what was added to it, which is where a missing or doubled load shows.
class RunningTotal {
 public:
  RunningTotal(const AutoOptions& options, SeriesKind kind) : options_{options}, kind_{kind}, forecaster_{options} {}

  /// As Forecaster::judge.
  [[nodiscard]] Judgement judge(Points history, Millis step, Point candidate);

 private:
  /// A fall that was not the mending of a typo.
  struct Drop {
    Timestamp time;
    std::size_t index;
    double from;
  };
  void take_in(Points history);
  [[nodiscard]] Judgement judge_from(Point base, Millis step, Point candidate, Timestamp idle_until);
  [[nodiscard]] std::optional<Judgement> judge_past_mistakes(Points history, Millis step, Point candidate);
  void recall_drop(Judgement& judgement, std::size_t index, Point candidate) const;

  const AutoOptions& options_;
  SeriesKind kind_;
  Bookmark bookmark_;
  Millis step_{};
  std::vector<Point> growth_;  // What each single step added.
  std::optional<Drop> drop_;
  Forecaster forecaster_;
};

}  // namespace tidemark
