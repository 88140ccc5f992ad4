#pragma once

#include <chrono>
#include <map>
#include <string>

namespace tidemark {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;
using Tags = std::map<std::string, std::string>;

struct Point {
  Timestamp time{};
  double value = 0;
};

/// Both ends are inclusive. The default covers all time.
struct TimeRange {
  Timestamp from = Timestamp::min();
  Timestamp to = Timestamp::max();

  [[nodiscard]] bool contains(Timestamp time) const { return from <= time && time <= to; }
};

/// Names a series: one metric, such as `mean(amount)` or `cpu.idle`, with one set of tags.
struct SeriesKey {
  std::string metric{};
  Tags tags{};
};

/// What a check said, from best to worst.
enum class Status { pass, learning, warn, fail, error };

}  // namespace tidemark
