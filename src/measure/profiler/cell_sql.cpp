#include "measure/profiler/cell_sql.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tidemark {
namespace {

/// Trino takes at most 254 items in one array.
constexpr std::size_t k_most_array_items = 200;

}  // namespace

bool is_stored_time(const Column& column) { return column.kind() == Kind::time && !column.stored_type.empty(); }

std::string text_of_cell(const Dataset& data, const Column& column) {
  if (column.stored_type.empty()) return column.cell();
  if (is_stored_time(column))
    return fmt::format("CAST({} AS VARCHAR)", spell(data.dialect().whole_or_null, data.millis(column)));
  return column.label();
}

std::string hash_of(const Dataset& data, const std::vector<const Column*>& columns) {
  const Dialect& dialect = data.dialect();
  if (dialect.hashes_any_type) return data.row_hash(columns);
  Names cells{"'row'"};
  for (const Column* column : columns) {
    if (column->kind() != Kind::other) cells.push_back(text_of_cell(data, *column));
  }
  return spell(dialect.row_hash, sql_array(cells, dialect));
}

std::string sql_array(const Names& items, const Dialect& dialect) {
  if (dialect.array == nullptr) return "coalesce(" + join(items, ", chr(30)) || chr(31) || coalesce(") + ", chr(30))";
  Names arrays;
  for (std::span rest{items}; !rest.empty(); rest = rest.subspan(std::min(rest.size(), k_most_array_items))) {
    const std::span part = rest.first(std::min(rest.size(), k_most_array_items));
    arrays.push_back(spell(dialect.array, join({part.begin(), part.end()}, ", ")));
  }
  return "(" + join(arrays, " || ") + ")";
}

}  // namespace tidemark
