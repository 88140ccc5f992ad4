#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// Gives each of a night's signals its nature and its aspect, which for two columns that traded places depend on both.
void classify(std::vector<Signal>& out, const Profile& tonight, const Lessons& lessons);

/// How unlike two columns are. Each of its terms is about 1 for a plain difference.
[[nodiscard]] double column_distance(const ColumnProfile& a, const ColumnProfile& b);

}  // namespace tidemark
