#pragma once

#include "measure/locate/suspects.hpp"
#include "night/run/suite_measurer.hpp"

namespace tidemark {

/// For a failure of one of a watch's signals, or of a rule that it has learnt. `data` has the rows that the measurer
/// has measured last.
[[nodiscard]] std::optional<Suspects> suspects_of_watch(const Failure& failure, SuiteMeasurer& measurer, Dataset& data);

}  // namespace tidemark
