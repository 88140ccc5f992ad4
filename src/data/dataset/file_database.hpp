#pragma once

#include "data/database/database.hpp"
#include "data/engine/engine.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// Files as a database that speaks DuckDB's SQL. They are read once, into the table `data`, which also goes by the
/// file's stem. Its times are in UTC, and `zone` is that of those that the files give without an offset.
[[nodiscard]] std::unique_ptr<Database> open_file_database(const Source& source, const EngineOptions& options,
                                                           const Zone& zone, Names& notices);

}  // namespace tidemark
