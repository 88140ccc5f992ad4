#pragma once

#include "night/run/run.hpp"

namespace tidemark {

// What would let a run pass although it guards nothing. Each comes after the run is stored.

/// For a suite that should have learnt by now, by its `since`, but whose history has only just begun.
[[nodiscard]] std::optional<Error> lost_history(const Run& run, const Ledger& ledger);

/// For a folder whose newest file has been its newest for longer than any before it.
[[nodiscard]] std::optional<Error> stalled_folder(const Run& run);

}  // namespace tidemark
