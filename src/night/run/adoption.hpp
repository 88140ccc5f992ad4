#pragma once

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"

namespace tidemark {

/// Fits the suite's checks to what is stored, before any judging. It does nothing while they stay as they are.
///
/// A check whose id is new takes over the verdicts, alarms and cursors of the check that it was:
///  - that of its name, so `sum(v) > 10` keeps its alarm when its level changes, or when a twin `sum(v) < 99` comes;
///  - else the one twin that has gone, so `sum(v) > 9` follows `sum(v) > 10` beside `sum(v) < 99`;
///  - else the check that it was before it got a name, and for a watch the one watch that has gone;
///  - else the rows under its name itself.
/// A check also gives way to a different one with its id in another file of the suite's name, so ids may change here.
/// The suite gets its key, and each watch its series. History follows a change of the suite's zone.
void adopt_history(Suite& suite, Timestamp time, Ledger& ledger);

}  // namespace tidemark
