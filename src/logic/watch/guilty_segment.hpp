#pragma once

#include "logic/watch/lessons.hpp"

namespace tidemark {

/// The one value of one column whose rows account for a table that has other than its `usual_rows`. Empty if there is
/// none. It goes by the profiles, since rows that are missing cannot be searched.
[[nodiscard]] Tags guilty_segment(const TableProfile& tonight, std::span<const DatedNight* const> past,
                                  double usual_rows);

}  // namespace tidemark
