#pragma once

#include "data/database/database.hpp"

namespace tidemark {

// A new vendor is a file with its `Database` and its `Driver`, a line here, and an entry in drivers.cpp.
[[nodiscard]] const Driver& sqlite_driver();
[[nodiscard]] const Driver& postgres_driver();
[[nodiscard]] const Driver& mysql_driver();
[[nodiscard]] const Driver& trino_driver();
/// That of a file, which only an engine can open.
[[nodiscard]] const Driver& duckdb_driver();

/// SQLite's for a path. Throws UsageError for an unknown scheme, and for a URL in which the password could be misread.
[[nodiscard]] const Driver& driver_of(const Address& address, const Location& where = {});

}  // namespace tidemark
