#pragma once

#include "base/text.hpp"
#include "data/database/database.hpp"
#include "logic/model/table_facts.hpp"

namespace tidemark {

struct CatalogEntry {
  std::string name;  ///< As a source's `table` has it: with its schema, unless that is the connection's own.
  bool is_view = false;
};

/// Without the database's own tables, a repository's, and the partitions of a table. Throws Error.
[[nodiscard]] std::vector<CatalogEntry> list_tables(Database& database);

/// The primary keys, and the foreign keys of one column. Throws Error.
[[nodiscard]] FactsByTable declared_keys(Database& database);

/// The SQL for a name such as sales.orders, in which a part that has a dot stands in "double quotes".
[[nodiscard]] std::string quoted_table(const Driver& driver, const std::string& name);

}  // namespace tidemark
