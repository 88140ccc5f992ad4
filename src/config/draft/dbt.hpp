#pragma once

#include "config/draft/draft.hpp"
#include "data/database/catalog.hpp"
#include "data/engine/engine.hpp"
#include "logic/model/table_facts.hpp"

namespace tidemark {

/// What a dbt project says of a database's tables.
struct DbtImport {
  std::map<std::string, Node::List> checks{};  ///< By table, as a suite would write them.
  FactsByTable facts{};                        ///< Owners and inputs, also those of exposures.
  Names left_out{};
};

/// As `convert_dbt`, but it may carry none over.
[[nodiscard]] DbtImport import_dbt(const std::string& path, const std::vector<CatalogEntry>& tables, Engine* here);

/// A suite with dbt's tests from the file at `path`, for the database that has those `tables`. Throws
/// UsageError, also if it can carry none over.
/// `here` is the engine that will run the filters, or null if the database itself will.
[[nodiscard]] SuiteDraft convert_dbt(const std::string& path, const std::vector<CatalogEntry>& tables,
                                     const DraftOptions& options, const Zone& zone, Engine* here);

}  // namespace tidemark
