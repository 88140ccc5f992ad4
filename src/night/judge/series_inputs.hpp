#pragma once

#include <map>

#include "night/judge/check_context.hpp"

namespace tidemark {

/// The suite's tags with a segment's, in which a private cell has its pseudonym.
[[nodiscard]] Tags segment_tags(const Suite& suite, const Names& by, const Names& segment);

/// The way back, within the run. A column that the tags lack has an empty cell.
[[nodiscard]] Names segment_cells(const Suite& suite, const Names& by, const Tags& tags);

/// Tonight's value for each segment. One that has history but no rows tonight is measured as no rows.
[[nodiscard]] std::map<Tags, Measurement> measured_values(const CheckContext& context, const Leaf& leaf,
                                                          const Measured& measured);

// What a leaf is to judge, in each kind of run.

[[nodiscard]] std::vector<SeriesInput> measured_inputs(const CheckContext& context, const Leaf& leaf,
                                                       const std::map<Tags, Measurement>& values,
                                                       const CursorId& cursor);
/// Each stored series, with its points since the check's previous run.
[[nodiscard]] std::vector<SeriesInput> stored_inputs(const CheckContext& context, const Leaf& leaf,
                                                     const CursorId& cursor);
/// Each stored series, with its points in `range`, as if the check had never run.
[[nodiscard]] std::vector<SeriesInput> replayed_inputs(const CheckContext& context, const Leaf& leaf, TimeRange range);

/// Without the cells that must not be stored.
[[nodiscard]] StoredPoint stored_point(const Suite& suite, const Metric& metric, Timestamp time,
                                       const Measurement& measurement);

}  // namespace tidemark
