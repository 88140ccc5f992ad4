#include "source/pulling.hpp"

#include <algorithm>

namespace tidemark {

std::size_t PulledRows::find(const std::string& name, const Location& where) const {
  const auto is_named = [&](const DbColumn& column) { return lower(column.name) == lower(name); };
  const auto count = std::ranges::count_if(columns, is_named);
  if (count == 1) return static_cast<std::size_t>(std::ranges::find_if(columns, is_named) - columns.begin());
  if (count > 1) throw Error{where, "the query has two columns named " + excerpt(name), "rename one with AS"};
  Names names;
  for (const DbColumn& column : columns) names.push_back(column.name);
  throw Error{where, "the query has no column " + excerpt(name), suggest(name, names)};
}

PulledRows pull_rows(Database& database, const std::string& sql, ValueRow parameters, Engine& engine) {
  PulledRows rows;
  database.run(
      sql, parameters, [&](ValueRow row) { rows.table->add(row); },
      [&](const DbColumns& columns) {
        std::vector<Storage> storage;
        for (const DbColumn& column : columns) {
          const bool is_real = column.type == DbType::single || column.type == DbType::real;
          storage.push_back(is_real ? Storage::real : column.type >= DbType::text ? Storage::text : Storage::integer);
        }
        rows.columns = columns;
        if (!columns.empty()) rows.table = std::make_unique<TableWriter>(engine, storage);
      });
  if (!rows.table) throw StatementError{{database.name()}, "the SQL gives no rows, and must be a query"};
  return rows;
}

}  // namespace tidemark
