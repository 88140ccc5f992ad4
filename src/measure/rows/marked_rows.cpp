#include "measure/rows/marked_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "data/database/sql.hpp"
#include "data/engine/row_order.hpp"

namespace tidemark {
namespace {

constexpr const char* k_failed_column = "tidemark_failed";

/// Whether a word such as NA may stand where its cell is null.
bool has_words_for_null(const Dataset& data, const Column& column) {
  return column.guess.has_null_words || !data.source().reading.null_values.empty();
}

/// Whether its file leaves open what type it has.
bool is_untyped(const Column& column) {
  const bool has_strings = column.quoted == Quoted::all || column.quoted == Quoted::some || column.is_typed_text;
  return column.stored_type.empty() && !has_strings && !column.is_forced_text;
}

/// DuckDB would write such a value to Parquet rounded, or without its offset.
bool is_beyond_parquet(const std::string& type) {
  return type != "HUGEINT" && std::ranges::any_of(std::array{"HUGEINT", "INTERVAL", "TIME WITH TIME ZONE", "UNION("},
                                                  [&](const char* part) { return contains(type, part); });
}

OutputColumn of_fitting_type(const Column& column, const Spellings& spellings) {
  const std::string cell = column.cell();
  OutputColumn plain = OutputColumn::typed(column.name, cell);
  // Widened bit by bit, 19.99 would gain digits.
  if (column.stored_type == "FLOAT") plain.json = OutputColumn::typed("", sql_double(plain.text)).json;
  if (column.stored_type.ends_with(']') || column.stored_type.starts_with("STRUCT") ||
      column.stored_type.starts_with("MAP"))
    plain.text = plain.json;
  if (!is_untyped(column)) return plain;
  if (column.kind() == Kind::number) {
    const std::optional<std::string> type = spellings.number_type();
    if (type) return {column.name, fmt::format("CAST({} AS {})", cell, *type), cell, cell};
  } else if (column.kind() == Kind::boolean && spellings.are_booleans()) {
    return {column.name, "CAST(" + cell + " AS BOOLEAN)", "lower(" + cell + ")", cell};
  } else if (column.quoted == Quoted::none) {
    return {column.name, "CAST(" + cell + " AS JSON)", cell, cell};  // Objects and arrays.
  }
  return plain;
}

OutputColumn output_column(const Dataset& data, const Column& column, const Spellings& spellings) {
  OutputColumn chosen = of_fitting_type(column, spellings);
  if (data.format() != Format::parquet && is_beyond_parquet(column.stored_type)) chosen.value = chosen.text;
  if (!has_words_for_null(data, column)) return chosen;
  const OutputColumn written = OutputColumn::typed(column.name, column.written());
  chosen.text = written.text;
  // Only a type that cannot hold the word has a null for it.
  return chosen.value == column.cell() && column.stored_type != "HUGEINT" ? written : chosen;
}

}  // namespace

MarkedRows::MarkedRows(const Dataset& data, std::string wanted, const std::vector<RowRule>& rules)
    : data_{data}, wanted_{std::move(wanted)} {
  for (const Column& column : data.all_columns()) {
    if (column.standing == Standing::nested || lower(column.name) == k_failed_column) continue;
    columns_.push_back(&column);
    // A repaired file of failing rows must not bring its old list along.
    if (data.format() == Format::json && column.standing == Standing::own && data.find(k_failed_column) == nullptr)
      columns_in_record_ = columns_.size();
  }
  Names names;
  Names tests{"false"};
  for (const RowRule& rule : rules) {
    names.push_back(fmt::format("CASE WHEN {} THEN {} END", rule.offending, sql_text(rule.name)));
    tests.push_back("(" + rule.offending + ")");
  }
  rule_names_ = fmt::format("CAST([{}] AS VARCHAR[])", join(names, ", "));
  breaks_any_ = "(" + join(tests, " OR ") + ")";
  needs_sorting_ = !keeps_row_order(engine(), select({failing()}));
}

std::vector<const Column*> MarkedRows::untyped_columns() const {
  std::vector<const Column*> untyped;
  std::ranges::copy_if(columns_, std::back_inserter(untyped), [](const Column* column) {
    return is_untyped(*column) && (column->kind() == Kind::number || column->kind() == Kind::boolean);
  });
  return untyped;
}

std::string MarkedRows::select(const Names& tests) const {
  Names cells;
  for (const Column* column : columns_) {
    if (has_words_for_null(data_, *column)) cells.push_back(column->written());
    // Parquet would hold it as a double.
    cells.push_back(column->stored_type == "HUGEINT" ? fmt::format("CAST({0} AS DECIMAL(38, 0)) AS {0}", column->cell())
                                                     : column->cell());
  }
  if (columns_in_record_ > 0) cells.emplace_back(k_record_column);
  // DuckDB would try the parts of an AND in any order.
  std::string condition = wanted_;
  for (const std::string& test : tests) condition = fmt::format("CASE WHEN {} THEN {} END", condition, test);
  const std::string source =
      needs_sorting_ ? fmt::format("(SELECT *, row_number() OVER () AS {} FROM {})", k_row_column, data_.written_rows())
                     : data_.written_rows();
  // Outside a projection, a test that counts might be put before the filters of a view.
  const std::string taken = fmt::format("(SELECT *, {} AS \"tidemark:taken\" FROM {} AS source)", condition, source);
  return fmt::format(
      "SELECT {}, list_filter(\"tidemark:names\", lambda name: name IS NOT NULL) AS \"tidemark:failed\" "
      "FROM (SELECT *, {} AS \"tidemark:names\" FROM {} AS source WHERE \"tidemark:taken\"){}",
      join(cells, ", "), rule_names_, taken, needs_sorting_ ? std::string{" ORDER BY "} + k_row_column : "");
}

OutputRows MarkedRows::output(const std::string& from, const std::map<std::size_t, Spellings>& spellings) const {
  OutputRows rows{.from = " FROM " + from,
                  .record = columns_in_record_ > 0 ? k_record_column : "",
                  .columns_in_record = columns_in_record_};
  for (const Column* column : columns_) {
    const auto seen = spellings.find(column->index);
    rows.columns.push_back(output_column(data_, *column, seen != spellings.end() ? seen->second : Spellings{}));
  }
  return rows;
}

OutputColumn MarkedRows::failed_rules() {
  OutputColumn failed = OutputColumn::typed(k_failed_column, "\"tidemark:failed\"");
  failed.text = fmt::format("CASE WHEN {} THEN {} END", k_has_failed, failed.json);
  return failed;
}

}  // namespace tidemark
