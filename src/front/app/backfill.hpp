#pragma once

#include <string>
#include <vector>

#include "front/app/context.hpp"
#include "night/run/suite_measurer.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

struct BackfillOptions {
  VerifyOptions run{};
  std::string time_column{};
  RangeOptions range{};
};

struct BackfillResult {
  Zone zone{};
  std::vector<Timestamp> periods{};
  std::size_t series = 0;
  std::size_t points = 0;
  std::size_t undefined = 0;  ///< Values that do not exist, such as the mean of an empty day.

  std::vector<Error> errors{};  ///< Metrics that could not be measured. The others are stored.
  Names notices{};
};

/// Stores the suite's metrics for each complete period from the data's first to its last, within `range`. It stores
/// no verdict and sends nothing. Throws Error.
[[nodiscard]] BackfillResult backfill(const std::string& path, const BackfillOptions& options, Timestamp now);

}  // namespace tidemark
