#pragma once

#include "night/run/run.hpp"

namespace tidemark {

// What keeps a run with a wrong --at from spoiling history. Both come before it is stored.

/// A source without dates shows only today. Throws UsageError if a database's would replace what was measured on a past
/// night. A file may have been put back on purpose, so for that it only returns a notice.
[[nodiscard]] Names guard_past_period(const Run& run, const Ledger& ledger);

/// Takes back the incidents of runs for a time that has yet to come, which would speak for the suite until then.
void withdraw_future_nights(const Run& run, Timestamp now, Ledger& ledger);

}  // namespace tidemark
