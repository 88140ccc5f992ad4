#pragma once

#include "base/text.hpp"
#include "data/database/database.hpp"

namespace tidemark {

struct CatalogEntry {
  std::string name;  ///< As a source's `table` has it: with its schema, unless that is the connection's own.
  bool is_view = false;
};

/// Without the database's own tables, a repository's, and the partitions of a table. Throws Error.
[[nodiscard]] std::vector<CatalogEntry> list_tables(Database& database);

/// The SQL for a name such as sales.orders, in which a part that has a dot stands in "double quotes".
[[nodiscard]] std::string quoted_table(const Database& database, const std::string& name);

}  // namespace tidemark
