#pragma once

#include "night/run/table_suites.hpp"

namespace tidemark {

/// Gives a suite of many tables what its dbt manifest says. `tables` are all its source's, and it gains the views that
/// dbt tests. Without them, the names are the manifest's own. Throws UsageError for the manifest, and Error for the
/// database.
[[nodiscard]] FromDbt apply_dbt(Suite& suite, Engine& engine, SourcesByTable& tables,
                                const std::set<std::string>& remembered);

}  // namespace tidemark
