#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/setting.hpp"
#include "tidemark/strategy.hpp"

namespace tidemark {

using Points = std::span<const Point>;

struct Judgement : Verdict {
  std::string when{};  ///< What the range is expected for: "on a Tuesday".
  std::string note{};  ///< What is wrong, where that is not simply the value's size.
};

/// For people: "412, expected 9,400 to 11,000 on a Tuesday".
[[nodiscard]] std::string describe(const Judgement& judgement, double value);

struct Anomalies {
  std::vector<std::pair<std::size_t, Verdict>> found{};  ///< By their index in the series.
  std::size_t judged = 0;                                ///< The points that had enough history.
};

/// A strategy: a pure function of a series whose values are finite and in order of time.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Judges the points in [begin, end), with the whole series as context.
  [[nodiscard]] virtual std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const = 0;
  /// What `detect` says, without the verdicts that are of no interest.
  [[nodiscard]] virtual Anomalies find(Points series, std::size_t begin, std::size_t end) const;
  /// Judges a point by earlier ones alone.
  [[nodiscard]] virtual Judgement judge(Points history, Point candidate) const;
  /// Adds the words to a verdict that `detect` gave for the point at `index`.
  [[nodiscard]] virtual Judgement explain(Points /*series*/, std::size_t /*index*/, const Verdict& verdict) const {
    return {verdict};
  }
  /// The history that a check waits for, unless it says otherwise.
  [[nodiscard]] virtual std::size_t min_points() const = 0;
  /// Whether `detect` learns only from points outside the interval, so that there must be some.
  [[nodiscard]] virtual bool needs_training() const { return false; }

 protected:
  /// How many of the newest points can matter to `judge`.
  [[nodiscard]] virtual std::size_t memory() const { return std::numeric_limits<std::size_t>::max(); }
};

/// What a strategy is made from. The registry has checked the keys of `parameters`.
struct StrategySpec {
  Setting parameters;
  Zone zone;

  /// A bound or factor: `fallback` if it is not given, and `open` if it is null.
  [[nodiscard]] double limit(const char* key, double fallback, double open) const;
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
