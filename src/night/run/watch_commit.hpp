#pragma once

#include "night/judge/watching.hpp"
#include "night/run/alarms.hpp"

namespace tidemark {

/// Stores the night in place of any at its time. Throws UsageError if another suite measures one of its series.
void save_watched_night(const WatchChanges& changes, const Suite& suite, Ledger& ledger);

/// A signal has a finding only while it is out. This ends the alarms of the others, and takes back what an earlier run
/// at this time said of them. It comes before the night is saved.
void withdraw_recovered_signals(const CheckContext& context, const CheckOutcome& outcome, Ledger& ledger,
                                Alarms& alarms);

}  // namespace tidemark
