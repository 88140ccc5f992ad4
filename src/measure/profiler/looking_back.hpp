#pragma once

#include "logic/watch/profile.hpp"
#include "logic/watch/watch_rule.hpp"
#include "measure/profiler/table_scope.hpp"

namespace tidemark {

/// Gives the profile its look-back, its ripeness and its count of rows without a time, in one scan. The scope must have
/// a time column, and `clock` is the real time. Throws Error.
void look_back(Dataset& data, const WatchRule& rule, const TableScope& scope, Timestamp clock, Profile& profile);

}  // namespace tidemark
