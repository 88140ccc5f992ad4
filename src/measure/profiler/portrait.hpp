#pragma once

#include "measure/profiler/profiler.hpp"

namespace tidemark {

/// Rows in bins of one width. Times are in Unix milliseconds.
struct Spread {
  double least = 0;
  double most = 0;
  std::vector<double> counts{};
};

/// What a person wants to know of a column: the watch's profile, and exactly what that only samples.
struct ColumnPortrait {
  ColumnProfile profile{};
  std::optional<double> distinct{};
  std::optional<Spread> spread{};  ///< Of its finite numbers, or its times.
};

struct Portrait {
  double rows = 0;
  double sampled = 0;  ///< The rows behind quantiles and frequent values.
  std::vector<ColumnPortrait> columns{};
};

/// Throws Error.
[[nodiscard]] Portrait take_portrait(Dataset& data, const ProfileOptions& options);

}  // namespace tidemark
