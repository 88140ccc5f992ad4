#pragma once

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"

namespace tidemark {

/// Moves each day, week or month that the suite has stored in the zone `old` to the same one in its present zone. Else
/// a night would be there twice, or fall on another weekday.
void move_to_zone(const Suite& suite, const Zone& old, Ledger& ledger);

}  // namespace tidemark
