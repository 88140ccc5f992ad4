#pragma once

#include "rows/row_files.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {

/// Writes the rows that were measured last, by the checks that judge rows. Throws Error, also if one of those could not
/// be evaluated. The files of an earlier run are then removed, so that none can pass for this one's.
[[nodiscard]] RowCounts hand_over_rows(SuiteMeasurer& measurer, const Measurements& measurements, const RowFiles& files,
                                       Names& notices);

}  // namespace tidemark
