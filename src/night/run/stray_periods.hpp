#pragma once

#include <set>

#include "base/time.hpp"

namespace tidemark {

/// The range that the bulk of a table's periods with rows lie in. What a gap of several times that range parts from
/// it is taken for a wrong date, such as the zero of Unix time. `periods` must not be empty.
[[nodiscard]] TimeRange main_range(const std::set<Timestamp>& periods, const Duration& period);

}  // namespace tidemark
