#include "data/place/pulling.hpp"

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

PulledRows pull_rows(Database& database, const std::string& sql, ValueRow parameters, Engine& engine,
                     const ReadingOptions& reading, LongIntegers long_integers) {
  PulledRows rows;
  std::vector<Value> cleaned;
  const auto take = [&](ValueRow row) {
    if (reading.null_values.empty()) return rows.table->add(row);
    cleaned.assign(row.begin(), row.end());
    for (std::size_t i = 0; i < cleaned.size(); ++i) {
      const auto* text = std::get_if<std::string_view>(&cleaned[i]);
      if (text != nullptr && is_one_of(*text, reading.null_values) && !reading.forces_text(rows.columns[i].name))
        cleaned[i] = {};
    }
    rows.table->add(cleaned);
  };
  database.run(sql, parameters, take, [&](const DbColumns& columns) {
    std::vector<CellStorage> storage;
    for (const DbColumn& column : columns) {
      const bool is_real = column.type == DbType::single || column.type == DbType::real;
      storage.push_back(is_real                       ? CellStorage::real
                        : column.type >= DbType::text ? CellStorage::text
                                                      : CellStorage::integer);
    }
    rows.columns = columns;
    if (!columns.empty()) rows.table = std::make_unique<TableWriter>(engine, storage, long_integers);
  });
  if (!rows.table) throw StatementError{{database.name()}, "the SQL gives no rows, and must be a query"};
  return rows;
}

}  // namespace tidemark
