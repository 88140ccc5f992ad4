#pragma once

#include "data/database/database.hpp"

namespace tidemark {

constexpr int k_repository_lock = 1;

/// Otherwise it is PostgreSQL, the one server in which a repository can lie.
[[nodiscard]] inline bool is_sqlite(const Database& database) { return !database.driver().is_server(); }

/// What a table's name starts with. In PostgreSQL they share a schema with others.
[[nodiscard]] inline const char* table_prefix(const Database& database) {
  return is_sqlite(database) ? "" : "tidemark_";
}

/// The repository's format version; 0 if it has no tables yet. Throws Error if it is newer than ours, or no repository.
[[nodiscard]] std::size_t format_version(Database& database);
/// For a database that has none. It takes a transaction of its own.
void create_tables(Database& database);
/// Brings it to the current version, within the caller's writing transaction.
void migrate(Database& database, std::size_t from_version);

}  // namespace tidemark
