#pragma once

#include <functional>

#include "support/fixtures.hpp"
#include "tidemark/strategy.hpp"

namespace tidemark {

/// Repeatable noise from -1 to 1.
[[nodiscard]] double noise(int i);
/// About 10,000 on a working day and 3,000 at the weekend.
[[nodiscard]] double weekly(int i);
/// From day 0 on.
[[nodiscard]] std::vector<Point> series_of(int count, const std::function<double(int)>& value, Millis step = k_day);
[[nodiscard]] std::vector<double> values_in(const std::vector<Point>& series);
/// The indices that fail, from `first` on.
[[nodiscard]] std::vector<int> alarms(const std::vector<Point>& series, const std::string& spec = "auto",
                                      std::size_t first = 0);

}  // namespace tidemark
