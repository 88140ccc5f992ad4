#pragma once

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"

namespace tidemark {

/// Gives their pseudonyms to the segments and keys that are stored under a private cell itself, so that their history,
/// incidents and acknowledgements carry on. The suite must have its key.
void rename_private_series(const Suite& suite, Ledger& ledger);

}  // namespace tidemark
