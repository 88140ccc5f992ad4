#pragma once

#include "logic/watch/signals.hpp"

namespace tidemark {

/// What has become of the earlier periods' rows.
void judge_look_back(const WatchContext& context);

void judge_breaches(const WatchContext& context);

/// Until a watch has seen how fresh rows change, what may be no more than that only warns.
void doubt_fresh_cells(std::vector<Signal>& out, const Lessons& lessons, const Profile& tonight);

}  // namespace tidemark
