#pragma once

#include <map>

#include "measure/analyzer/measure.hpp"
#include "measure/profiler/profile_sql.hpp"
#include "measure/profiler/profiler.hpp"

namespace tidemark {

/// One period, or one segment of one.
struct ProfiledGroup {
  Group group{};
  TableProfile table{};
};
/// By their labels in ProfileSql's statements.
using ProfiledGroups = std::map<std::string, ProfiledGroup>;

/// Profiles each group of rows in two scans: one for the exact counts, and one for the sample. One does for a night
/// that DuckDB reads. Throws WatchError if `by` makes too many segments, and Error if the data cannot be read.
[[nodiscard]] ProfiledGroups profile_groups(Dataset& data, const std::vector<const Column*>& columns,
                                            const std::vector<const Column*>& by, const ProfileOptions& options);

}  // namespace tidemark
