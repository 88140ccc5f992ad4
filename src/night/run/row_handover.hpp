#pragma once

#include "measure/rows/row_files.hpp"
#include "night/run/suite_measurer.hpp"

namespace tidemark {

/// Writes the rows that were measured last, by the checks that judge rows and by a watch's `failures`. Throws Error,
/// also if one of those could not be evaluated.
[[nodiscard]] RowCounts hand_over_rows(SuiteMeasurer& measurer, const Measurements& measurements,
                                       const Failures& failures, const RowFiles& files, Names& notices);

}  // namespace tidemark
