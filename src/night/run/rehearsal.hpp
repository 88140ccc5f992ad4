#pragma once

#include "config/draft/draft.hpp"

namespace tidemark {

/// Has a suite of just that watch verify the nights, oldest first, on a repository in memory.
[[nodiscard]] Rehearsal rehearse(const WatchRule& rule, const Schedule& schedule, std::span<const WatchedNight> nights);

}  // namespace tidemark
