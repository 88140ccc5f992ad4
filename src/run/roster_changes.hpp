#pragma once

#include "run/alarms.hpp"
#include "suite/suite.hpp"

namespace tidemark {

// What follows from an edit to a suite's list of checks. Both do nothing while the list stays as it is.

/// Gives each check that has a new id the verdicts, alarms and cursors that were stored for a check of its name. That
/// is how format 1, which knew checks by their names, is carried over. It comes before any judging.
void adopt_history(const Suite& suite, Ledger& ledger);

/// Ends the alarms that no check of the suite would ever end. It comes after `adopt_history`, in a run of all checks.
void close_alarms_of_gone_checks(const Suite& suite, Timestamp time, Ledger& ledger, Alarms& alarms);

}  // namespace tidemark
