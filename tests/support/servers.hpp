#pragma once

#include "data/database/database.hpp"

namespace tidemark {

/// Those of `kinds` that can be tested here. A server's kind is postgres, mysql or trino, and its URL is in the
/// environment. Any other kind needs no server.
[[nodiscard]] Names at_hand(Names kinds);

/// `kinds`, and those ADBC connections that are at hand, such as snowflake.adbc.yaml. `scripts/with-adbc` brings all.
[[nodiscard]] Names with_adbc(Names kinds);

/// A new and empty database,  or for Trino a schema. For a kind that needs no server, the kind itself.
[[nodiscard]] std::string fresh_database(const std::string& kind);

/// Runs a statement, and gives its rows as text: cells joined by `|`, and rows by spaces. A null is `-`.
std::string run_sql(const std::string& location, const std::string& sql);

void restore_dump(const std::string& dump, const std::string& location);
/// A copy of the repository that tests/stored has of this format version. `kind` is its file's name, or postgres.
[[nodiscard]] std::string restore_stored(const std::string& version, const std::string& kind);

/// Creates a table from a CSV file. `columns` are declarations in which `text`, `double` and `timestamp` are types.
void load_table(const std::string& location, const std::string& table, const Names& columns, const std::string& file);

}  // namespace tidemark
