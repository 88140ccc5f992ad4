#pragma once

#include <set>

#include "logic/incident/failure.hpp"

namespace tidemark {

// Which of one night's failures have the same cause, and what that is about.

/// Each failure is in one of the groups, and they keep their order.
[[nodiscard]] std::vector<Failures> group_by_cause(Failures failures);

/// What some failures of one cause are about.
struct Extent {
  std::size_t lead = 0;  ///< The one that says it best.
  Names columns{};       ///< Empty where the fault is the whole table's, or in no column.
  Tags segment{};        ///< Empty unless all that fails by segment is in one.
  /// The columns in lower case or, for what reads none, such as a recorded metric, the metrics. Empty for the table.
  std::set<std::string> subjects{};
};

/// There must be at least one.
[[nodiscard]] Extent extent_of(const Failures& failures);

}  // namespace tidemark
