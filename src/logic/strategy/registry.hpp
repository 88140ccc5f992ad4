#pragma once

#include "logic/strategy/detector.hpp"

namespace tidemark {

struct StrategyInfo {
  std::string type;
  std::string summary;
  Names parameters;
  DetectorPtr (*make)(const StrategySpec&);
};

/// Lookup, help and hints all read these rows.
[[nodiscard]] const std::vector<StrategyInfo>& strategy_catalog();

struct NamedStrategy {
  std::string type;
  DetectorPtr detector;
};

/// Reads `batch_normal`, `batch_normal(upper_deviation_factor=2)` or a mapping with `type`. Throws UsageError.
[[nodiscard]] NamedStrategy parse_strategy(const Setting& setting, const Zone& zone, const Calendar& holidays = {});

}  // namespace tidemark
