#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/setting.hpp"
#include "logic/model/series_kind.hpp"
#include "logic/strategy/auto/calendar.hpp"
#include "tidemark/strategy.hpp"

namespace tidemark {

using Points = std::span<const Point>;

struct Judgement : Verdict {
  std::string when{};                ///< What the range is expected for: "on a Tuesday".
  std::string note{};                ///< What is wrong, where that is not simply the value's size.
  bool is_warning = false;           ///< It is no anomaly, and yet outside the bounds that are given.
  std::optional<Timestamp> began{};  ///< Where the judgement is of a shift: the time of its first point.
  std::optional<double> level{};     ///< What the bounds were held against, where that is not the value.

  [[nodiscard]] Verdict verdict() const { return {outcome, lower, upper, expected}; }
};

/// For people: "412, expected 9,400 to 11,000 on a Tuesday".
[[nodiscard]] std::string describe(const Judgement& judgement, double value);

struct Anomalies {
  std::vector<std::pair<std::size_t, Judgement>> found{};  ///< By their index in the series.
  std::size_t judged = 0;                                  ///< The points that had enough history.

  void add(std::size_t index, Judgement judgement);
};

/// Judges the points of one series in turn, and may keep what it has learnt. Its answers are those of
/// Detector::judge, whatever it was asked before. It must not outlive its detector.
class Replay {
 public:
  virtual ~Replay() = default;
  /// `history` is that of the call before with points added, unless it starts at another time.
  [[nodiscard]] virtual Judgement judge(Points history, Point candidate) = 0;
};

enum class Direction { both, up, down };
[[nodiscard]] constexpr bool is_watched(Direction direction, bool is_upward) {
  return direction != (is_upward ? Direction::down : Direction::up);
}

/// A strategy: a pure function of a series whose values are finite and in order of time.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Judges the points in [begin, end), with the whole series as context.
  [[nodiscard]] virtual std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const = 0;
  /// What `detect` says, without the verdicts that are of no interest.
  [[nodiscard]] virtual Anomalies find(Points series, std::size_t begin, std::size_t end, SeriesKind kind) const;
  /// Judges a point by earlier ones alone.
  [[nodiscard]] virtual Judgement judge(Points history, Point candidate) const;
  [[nodiscard]] virtual std::unique_ptr<Replay> replay(SeriesKind kind) const;
  /// The history that a check waits for, unless it says otherwise.
  [[nodiscard]] virtual std::size_t min_points() const = 0;
  /// Whether `detect` learns only from points outside the interval, so that there must be some.
  [[nodiscard]] virtual bool needs_training() const { return false; }

  /// Whether the points before a baseline still teach it their rhythm and noise, once they are moved to the new level.
  [[nodiscard]] virtual bool outlives_baselines() const { return false; }

 protected:
  /// How many of the newest points can matter to `judge`.
  [[nodiscard]] virtual std::size_t memory() const { return std::numeric_limits<std::size_t>::max(); }
};

/// What a strategy is made from. The registry has checked the keys of `parameters`.
struct StrategySpec {
  Setting parameters;
  Zone zone;
  Calendar holidays{};  ///< The suite's.

  /// A bound or factor: `fallback` if it is not given, and `open` if it is null.
  [[nodiscard]] double limit(const char* key, double fallback, double open) const;
  [[nodiscard]] Direction direction() const;
};
using DetectorPtr = std::shared_ptr<const Detector>;

[[nodiscard]] DetectorPtr make_auto(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_holt_winters(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_change_point(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_simple_threshold(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_batch_normal(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_online_normal(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_absolute_change(const StrategySpec& spec);
[[nodiscard]] DetectorPtr make_relative_rate_of_change(const StrategySpec& spec);

/// A value exactly on a bound is normal.
[[nodiscard]] inline Outcome outcome_of(double value, double lower, double upper) {
  return value < lower || value > upper ? Outcome::anomalous : Outcome::normal;
}

}  // namespace tidemark
