#pragma once

#include "logic/model/metric.hpp"

namespace tidemark {

/// Whether each Deequ that may read the file can load the metric, and takes it for what it is. One that cannot makes
/// the whole file unreadable.
[[nodiscard]] bool is_safe_for_deequ(const Metric& metric);

}  // namespace tidemark
