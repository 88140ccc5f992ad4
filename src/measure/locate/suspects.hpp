#pragma once

#include <optional>

#include "logic/incident/failure.hpp"
#include "logic/watch/signal_kinds.hpp"
#include "measure/analyzer/planner.hpp"

namespace tidemark {

/// How single rows bear on a failure, as SQL on Dataset::rows.
struct Suspects {
  /// A number for each row, whose mean is out. It is null for a row that has no say, and empty where none has.
  std::string reading{};
  double lower = -k_infinity;  ///< Of that mean, where all is well.
  double upper = k_infinity;
  bool bounds_the_sum = false;  ///< Of all the rows, rather than their mean.
  std::string offending{};      ///< Holds for the rows that are at fault. Empty where only all of them together are.
  std::string filter{};         ///< Empty for all rows.
  std::vector<const Column*> columns{};
};

/// Where `offending` may hold for that share of the rows.
[[nodiscard]] Suspects breaking(const std::string& offending, double allowed_share);

/// For a check of the metric that `job` measures. Nothing where no rows can be told apart, as for a count of rows.
[[nodiscard]] std::optional<Suspects> suspects_of_metric(const Dataset& data, const Metric& metric, const Job& job,
                                                         const Failure& failure);
/// Likewise for a watch's signal.
[[nodiscard]] std::optional<Suspects> suspects_of_signal(const Dataset& data, SignalKind signal,
                                                         const Failure& failure);

/// Holds for the rows of the run's period.
[[nodiscard]] std::string in_period_sql(Dataset& data, const std::optional<Slicing>& slicing);
[[nodiscard]] std::string in_segment_sql(const Dataset& data, const Tags& segment);

/// The rows of the run's period and of the failure's segment that pass the filter, as `FROM … WHERE …`.
[[nodiscard]] std::string rows_in_question(Dataset& data, const std::string& rows,
                                           const std::optional<Slicing>& slicing, const Suspects& suspects,
                                           const Tags& segment);

}  // namespace tidemark
