#pragma once

#include "front/app/check_results.hpp"

namespace tidemark {

// What a run looks up in the rows after a failure. Each search costs a scan, so they come after the lock is gone. The
// run is saved by then, and a search that fails only adds a notice.

/// Gives the run's most urgent incidents their hotspots. True if it found any.
bool add_hotspots(Run& run, SuiteMeasurer& measurer, Names& notices);
/// Stores them, also in the letters that wait for their first try. It takes the lock for a moment.
void save_hotspots(const Run& run, Store& store);
/// Fetches example rows for the first failures.
void add_examples(const Run& run, std::vector<SeriesResult>& results, SuiteMeasurer& measurer, Names& notices);

}  // namespace tidemark
