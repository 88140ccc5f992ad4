#pragma once

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"
#include "history/open/history.hpp"
#include "measure/analyzer/incremental.hpp"

namespace tidemark {

/// None unless the suite is incremental and the repository exists.
[[nodiscard]] FileStates load_file_states(History& history, const Suite& suite);
/// A null state is erased.
void save_file_states(Ledger& ledger, const Suite& suite, const FileStates& changes);

}  // namespace tidemark
