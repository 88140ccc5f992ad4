#pragma once

#include <string>
#include <vector>

#include "analyzer/measure.hpp"
#include "judge/check_context.hpp"

namespace tidemark {

/// Why stored points fail for want of newer ones. Empty if they do not.
[[nodiscard]] std::vector<Finding> why_overdue(const CheckContext& context, const Leaf& leaf, Timestamp newest,
                                               bool has_news);

/// The suite's tags with a segment's.
[[nodiscard]] Tags segment_tags(const Suite& suite, const Names& by, const Names& segment);

/// The stored series that a test is about. With a source, those are the ones that the suite itself measures.
[[nodiscard]] std::vector<Series> series_of(const CheckContext& context, const Leaf& leaf);

/// Tonight's value for each segment. One that has history but no rows tonight is measured as no rows.
[[nodiscard]] std::vector<SeriesInput> measured_inputs(const CheckContext& context, const Leaf& leaf,
                                                       const Measured& measured, const std::string& cursor_name);

/// Each stored series, with its points since the check's previous run.
[[nodiscard]] std::vector<SeriesInput> stored_inputs(const CheckContext& context, const Leaf& leaf,
                                                     const std::string& cursor_name);

/// Each stored series, with its points in `range`, as if the check had never run.
[[nodiscard]] std::vector<SeriesInput> replayed_inputs(const CheckContext& context, const Leaf& leaf, TimeRange range);

/// Throws UsageError if a suite of another name measures this series.
void require_unowned(Store& store, const Suite& suite, SeriesId id, const SeriesKey& series);

/// Stores measured values as the suite's own. An undefined one takes away the value of an earlier run for that time.
SeriesId save_measurements(Store& store, const Suite& suite, const Metric& metric, const SeriesInput& input);

}  // namespace tidemark
