#pragma once

#include <algorithm>
#include <vector>

#include "base/time.hpp"

namespace tidemark {

/// From its time on, what came is the new normal.
struct Baseline {
  Timestamp time{};
  /// The last night that whoever set it had seen. A fault of a later one is another matter.
  Timestamp through = Timestamp::max();
};

/// What people have said of some nights, which decides what may be learnt from them.
struct Marks {
  std::vector<TimeRange> excluded{};
  std::vector<Baseline> baselines{};

  [[nodiscard]] bool empty() const { return excluded.empty() && baselines.empty(); }
  [[nodiscard]] bool excludes(Timestamp time) const {
    return std::ranges::any_of(excluded, [&](const TimeRange& range) { return range.contains(time); });
  }
  /// Whether it is a night that a baseline was set for.
  [[nodiscard]] bool accepts(Timestamp time) const {
    return std::ranges::any_of(baselines, [&](const Baseline& one) {
      return time == one.time || (time > one.time && time <= one.through && one.through != Timestamp::max());
    });
  }
  /// The newest up to that time, or the earliest time there is.
  [[nodiscard]] Timestamp baseline_at(Timestamp time) const {
    Timestamp newest = Timestamp::min();
    for (const Baseline& baseline : baselines)
      newest = baseline.time <= time ? std::max(newest, baseline.time) : newest;
    return newest;
  }
  void add(const Marks& more) {
    excluded.insert(excluded.end(), more.excluded.begin(), more.excluded.end());
    baselines.insert(baselines.end(), more.baselines.begin(), more.baselines.end());
  }
};

}  // namespace tidemark
