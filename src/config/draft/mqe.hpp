#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/rule/comparison.hpp"

namespace tidemark {

/// "So many minutes of the period pass the threshold", for one metric.
struct MinuteCount {
  std::string metric;
  Threshold threshold{};
  double count = 1;
  bool is_percentile = false;  ///< The metric is one of a family's, with the rank added to its name.
};

/// A count of minutes, or a join of conditions.
struct MqeCondition {
  std::optional<MinuteCount> count{};
  bool needs_all = false;
  std::vector<MqeCondition> parts{};
};

/// Reads those expressions of SkyWalking's metrics query language that count minutes past a threshold, such as
/// `sum(service_resp_time > 1000) >= 3`. For any other it throws Error, which says what is beyond a window.
[[nodiscard]] MqeCondition parse_mqe(std::string_view expression);

}  // namespace tidemark
