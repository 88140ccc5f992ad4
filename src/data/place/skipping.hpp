#pragma once

#include "data/lake/snapshot.hpp"
#include "data/source/source.hpp"

namespace tidemark {

// The files that may have a row of the source's `wanted_times`, or a row without a time. In any doubt a file stays.

/// By their partition values and statistics.
[[nodiscard]] Names files_of_times(const LakeSnapshot& snapshot, const Source& source, const Zone& zone);
/// By their folders, such as day=2026-03-09. One stays in any case, to tell the columns.
[[nodiscard]] Names files_of_times(const Names& paths, const Source& source, const Zone& zone);

}  // namespace tidemark
