#pragma once

#include <cstdint>
#include <functional>

#include "logic/rule/judge.hpp"

namespace tidemark {

/// Where a window rule stands before it checks step `next`.
struct WindowState {
  std::int64_t next = 0;
  std::int64_t counter = 0;    ///< Rises with each matching check, and falls with each other.
  std::int64_t countdown = 0;  ///< Checks of silence that are left.
};

/// A rule over the last so many steps of time, as in SkyWalking: "3 of the last 10 minutes are over 1000".
struct WindowRule {
  Threshold threshold{};
  std::int64_t period = 1;
  std::int64_t count = 1;
  std::int64_t confirm = 1;
  std::int64_t silence_period = 1;
  Millis step = std::chrono::minutes{1};
  std::string message{};
  std::function<bool(const std::string&)> admits_name{};
  Zone zone{};

  /// Throws UsageError.
  [[nodiscard]] static WindowRule parse(const Setting& setting, const Zone& zone);

  [[nodiscard]] bool admits(const Tags& tags) const;
  [[nodiscard]] std::int64_t step_of(Timestamp time) const;
  [[nodiscard]] Timestamp start_of(std::int64_t index) const;

  /// Checks every step from `state.next` through `last`, with data or without, and moves `state` on. `series` reaches
  /// back a period before. Of a stretch without data or match, only the first and the last step are returned.
  [[nodiscard]] std::vector<RuleCheck> evaluate(std::span<const Point> series, WindowState& state,
                                                std::int64_t last) const;
  /// The same from the first point on.
  [[nodiscard]] std::vector<RuleCheck> evaluate(std::span<const Point> series, Timestamp until) const;

  [[nodiscard]] std::string describe(const RuleCheck& check, const Tags& tags) const;
  /// Why no data can make the rule hold. Empty if some can.
  [[nodiscard]] std::string never_fires() const;
};

}  // namespace tidemark
