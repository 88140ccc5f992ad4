#pragma once

#include "measure/analyzer/analyzer.hpp"

namespace tidemark {

// Plans whose states, unlike the exact ones', can be kept for each file and merged.

/// Below it a sketch of quantiles would be about as large as its values.
constexpr double k_least_sketch_error = 0.001;

/// Exact up to 1,024 values, and beyond that a HyperLogLog whose standard error is 0.8%.
[[nodiscard]] Plan sketch_distinct(const Column& column);

/// Counts in buckets whose ends differ by the factor 1 + `error`. Each quantile is a value of the bucket that the true
/// one lies in. `finish` gets one cell for each position, or none without values.
[[nodiscard]] Plan sketch_quantiles(const std::string& number, std::vector<double> positions, double error,
                                    std::function<Measurement(const State&)> finish);

}  // namespace tidemark
