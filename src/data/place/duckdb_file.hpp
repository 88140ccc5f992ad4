#pragma once

#include <memory>
#include <string>

#include "data/database/database.hpp"
#include "data/engine/engine.hpp"
#include "data/source/origin.hpp"
#include "data/source/source.hpp"

namespace tidemark {

// A DuckDB file is only read. Each function throws Error.

[[nodiscard]] std::unique_ptr<Database> open_duckdb_file(const std::string& path, const EngineOptions& options,
                                                         const Zone& zone);

/// A table or query of the file, with its own types.
[[nodiscard]] std::unique_ptr<Origin> attach_duckdb_rows(Engine& engine, const DatabaseRows& source);

}  // namespace tidemark
