#pragma once

#include "night/judge/watching.hpp"

namespace tidemark {

/// Stores the night in place of any at its time. Throws UsageError if another suite measures one of its series.
void save_watched_night(const WatchChanges& changes, const Suite& suite, Ledger& ledger);

}  // namespace tidemark
