#pragma once

#include <span>
#include <string>
#include <vector>

#include "tidemark/series.hpp"

namespace tidemark {

/// An alarm began or went on (`problem`), or ended.
struct Event {
  Timestamp time{};
  bool problem = true;
  int step = 1;  ///< Counts the problem events of one alarm. It is 1 for the end.
};

/// The events of a judge rule on a series that has finite values and rising times. `spec` is what a suite takes under
/// `judge`, such as `all(#3) > 90`. Throws UsageError.
[[nodiscard]] std::vector<Event> judge_events(const std::string& spec, std::span<const Point> series);

/// The same for what a suite takes under `window`, checked at every step from the first point through `until`.
[[nodiscard]] std::vector<Event> window_events(const std::string& spec, std::span<const Point> series, Timestamp until);

}  // namespace tidemark
