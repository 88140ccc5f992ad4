#pragma once

#include "night/run/run.hpp"

// The nights on which little is asked of the data: holidays, a feed's days of rest, and quiet windows.
namespace tidemark {

/// Why a night may come without a file, for a check's message. Nothing if one is due.
[[nodiscard]] std::optional<std::string> why_no_file_is_due(const Suite& suite, const Ledger& ledger, Timestamp time);

/// Where a watch has found that no rows were due, lets the checks pass that only lack a value.
void excuse_missing_values(Run& run);

/// In a quiet window, says so with each failure.
void name_quiet_window(Run& run);

}  // namespace tidemark
