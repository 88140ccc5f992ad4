#pragma once

#include "front/app/incidents.hpp"

namespace tidemark {

/// For a table that has been gone `since` then: gives its history to the one table that has come meanwhile with the
/// same columns, and returns that one's name. Nothing if there is no such table.
[[nodiscard]] std::optional<std::string> accept_table_rename(const SuiteRuns& gone, Timestamp since,
                                                             const std::vector<SuiteRuns>& all, Ledger& ledger);

}  // namespace tidemark
