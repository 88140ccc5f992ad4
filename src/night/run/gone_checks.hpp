#pragma once

#include "config/suite/suite.hpp"
#include "night/run/alarms.hpp"

namespace tidemark {

/// Ends the alarms of checks that the suite no longer has, and takes back what they said of this very time. It is for a
/// run of all checks, after `adopt_history`, and does nothing while the checks stay as they are.
void withdraw_gone_checks(const Suite& suite, Timestamp time, Ledger& ledger, Alarms& alarms);

}  // namespace tidemark
