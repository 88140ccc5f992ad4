#pragma once

#include "config/draft/draft.hpp"
#include "data/database/catalog.hpp"
#include "data/engine/engine.hpp"

namespace tidemark {

/// A suite with dbt's built-in tests from the file at `path`, for the database that has those `tables`. Throws
/// UsageError, also if it can carry none over.
/// `here` is the engine that will run the filters, or null if the database itself will.
[[nodiscard]] SuiteDraft convert_dbt(const std::string& path, const std::vector<CatalogEntry>& tables,
                                     const DraftOptions& options, const Zone& zone, Engine* here);

}  // namespace tidemark
