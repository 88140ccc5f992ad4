#pragma once

#include "front/app/overview.hpp"

namespace tidemark {

/// A watch's part of the page: a grid of its columns by nights, and for each column what is usual beside what came.
[[nodiscard]] Node watch_view(const WatchReport& watch, const Overview& overview, const Tags& own_tags,
                              bool is_backtest);

}  // namespace tidemark
