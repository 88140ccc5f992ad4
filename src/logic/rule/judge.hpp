#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/setting.hpp"
#include "logic/model/alarm.hpp"
#include "logic/rule/comparison.hpp"

namespace tidemark {

/// What a rule says at one time.
struct RuleCheck {
  Timestamp time;
  double value;  ///< The point's. NaN where a window is checked at a step without data.
  double left;   ///< What was held against the threshold or, for a rule that counts, how many values passed it.
  bool holds;
  Restraint restraint;
};

/// The events that follow from the checks of one series, from a quiet start.
[[nodiscard]] std::vector<Event> events_of(std::span<const RuleCheck> checks);

/// A rule over the last so many points, as in Open-Falcon: `all(#3) > 90`. It describes trouble.
struct JudgeRule {
  enum class Function { max, min, sum, avg, all, diff, pdiff, lookup, stddev, kdiff, kpdiff };

  std::string text{};
  Function function = Function::all;
  std::size_t length = 1;  ///< The n of `max(#n)` and of `lookup(#k,n)`.
  std::size_t k = 0;
  Threshold threshold{};
  bool counter = false;  ///< Judge the rate per second, not the value.
  int max_step = 3;
  Millis min_interval = std::chrono::minutes{5};

  /// Reads the rule's text, or a mapping with `rule`. Throws UsageError, with a caret under the mistake.
  [[nodiscard]] static JudgeRule parse(const Setting& setting);

  /// How many points one check takes, the newest included.
  [[nodiscard]] std::size_t points_needed() const;
  /// One check for each point that has enough before it.
  [[nodiscard]] std::vector<RuleCheck> evaluate(std::span<const Point> series) const;
  [[nodiscard]] std::string describe(const RuleCheck& check) const;
  /// Why no data can make the rule hold. Empty if some can.
  [[nodiscard]] std::string never_fires() const;
};

}  // namespace tidemark
