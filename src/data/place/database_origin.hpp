#pragma once

#include "data/source/origin.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// A table or query of a database, opened read-only. A server that can computes on it itself, unless the source
/// says otherwise, and a DuckDB file is attached. Other rows are copied into the engine.  Throws Error.
[[nodiscard]] std::unique_ptr<Origin> open_database_origin(Engine& engine, const DatabaseRows& source,
                                                           const ReadingOptions& reading);

/// For reading. Throws Error.
[[nodiscard]] std::unique_ptr<Database> open_source_database(const Engine& engine, const DatabaseRows& source);

}  // namespace tidemark
