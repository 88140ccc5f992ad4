#pragma once

#include <optional>

#include "logic/incident/incident.hpp"
#include "logic/model/example_row.hpp"
#include "night/run/suite_measurer.hpp"

namespace tidemark {

// Looks at the rows behind a failure, in the data that the measurer read last. Each search costs a scan, and throws
// Error.

/// None where the check shows none, or no single rows are at fault.
[[nodiscard]] std::vector<ExampleRow> examples_of(const Failure& failure, SuiteMeasurer& measurer);

/// Nothing where its checks have told the segment, or none holds most of the fault.
[[nodiscard]] std::optional<Hotspot> hotspot_of(const IncidentView& incident, SuiteMeasurer& measurer);

}  // namespace tidemark
