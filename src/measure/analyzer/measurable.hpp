#pragma once

#include <functional>

#include "data/engine/engine.hpp"
#include "data/source/source.hpp"
#include "logic/model/metric.hpp"

namespace tidemark {

/// Throws UsageError at `where` if the metric cannot be measured, or its SQL or pattern is malformed. Reads no data,
/// and so leaves SQL that is for another engine to that one.
void check_measurable(const Metric& metric, const Location& where, const Source& source,
                      const std::function<Engine&()>& engine);

}  // namespace tidemark
