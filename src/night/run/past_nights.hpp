#pragma once

#include <map>

#include "night/run/suite_measurer.hpp"

namespace tidemark {

/// What one leaf or watch gave on the past periods that it could be measured on.
template <class Values>
struct PastValues {
  std::vector<Timestamp> periods{};
  Values values{};
};

/// Many periods of a suite's data, measured as their nights would have.
struct PastNights {
  std::vector<Timestamp> periods{};
  std::map<const Leaf*, PastValues<Measured>> leaves{};
  std::map<const Check*, PastValues<Profiles>> watches{};
  std::vector<Error> errors{};  ///< The first of each metric, and of each file that cannot be read.
  Names notices{};
};

// Each measures the whole periods that start within `range`. It throws Error if it can measure none.

/// In one reading of all the data, from its first period to its last.
[[nodiscard]] PastNights measure_by_time_column(SuiteMeasurer& measurer, TimeRange range, Timestamp now);
/// File by file, for a source that has `{date}` in its path.
[[nodiscard]] PastNights measure_by_file_names(SuiteMeasurer& measurer, TimeRange range, Timestamp now);

/// Just the `wanted` periods, oldest first, as far as the source has them. Periods from `begun` on count as empty
/// where a time column has no rows for them.
[[nodiscard]] PastNights measure_periods(SuiteMeasurer& measurer, std::vector<Timestamp> wanted, Timestamp begun,
                                         Timestamp now);

}  // namespace tidemark
