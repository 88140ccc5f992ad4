#pragma once

#include "history/open/history.hpp"
#include "night/run/past_nights.hpp"

namespace tidemark {

// A suite with a watch first measures the earlier periods that its history lacks and its source still has.

/// Measures them, and leaves the measurer with the rules for `tonight`. Whatever goes wrong is left to tonight's
/// measuring, or is among the result's errors.
[[nodiscard]] PastNights measure_missed(SuiteMeasurer& measurer, History& history, const RunTime& tonight);

/// Stores them, and returns notices that say so, and which were red. They open no incident: one that began there would
/// be old tonight, though nobody has heard of it.
[[nodiscard]] Names save_missed(const Selection& selection, const PastNights& missed, Ledger& ledger);

}  // namespace tidemark
