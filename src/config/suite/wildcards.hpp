#pragma once

#include <functional>

#include "config/suite/suite.hpp"

namespace tidemark {

/// Whether one of its columns has a `*` in it.
[[nodiscard]] bool has_wildcard(const Metric& metric);
/// The same, for a check that is no join.
[[nodiscard]] bool is_wildcard_check(const Check& check);

/// A metric for each of the columns that the first wildcard of `metric` matches, in their order. None if a column has
/// that very name.
[[nodiscard]] std::vector<Metric> metrics_matching(const Metric& metric, const Names& columns);

using MetricsOf = std::function<std::vector<Metric>(const Metric& wildcard)>;

/// Puts in the place of each check with a wildcard one for each of its metrics, but for those that the suite writes
/// out. One that has none stays, and fails for want of its column.
void expand_wildcards(Suite& suite, const MetricsOf& metrics_of);

}  // namespace tidemark
