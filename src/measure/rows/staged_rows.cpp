#include "measure/rows/staged_rows.hpp"

#include <fmt/core.h>

#include "data/database/sql.hpp"
#include "measure/rows/copy_in_order.hpp"

namespace tidemark {
namespace {

constexpr const char* k_failed_column = "tidemark_failed";
constexpr double k_most_bigint_digits = 18;
constexpr double k_most_decimal_digits = 38;
constexpr double k_longest_double = 24;  // As -1.2345678901234567e-308.

/// Nothing if a number in the place of some cell would lose what tells it from others. So it is with the code 12E3, and
/// with the version 1.10 beside 1.9, but not with prices that all have two decimals.
std::optional<std::string> number_type(Engine& engine, const std::string& cell, const std::string& table) {
  const Row found = engine.query(fmt::format(
      R"(SELECT count(*) FILTER (NOT regexp_full_match({0}, '-?(0|[1-9]\d*)(\.\d+)?')),
       count(*) FILTER (NOT regexp_full_match({0}, '-?(0|[1-9]\d*)(\.\d+)?([eE][+-]\d\d?)?|-?[1-9]\.\d+E\d\d?')),
       max(length(split_part(ltrim({0}, '-'), '.', 1))), max(length(split_part({0}, '.', 2))), max(length({0})),
       min(length(split_part({0}, '.', 2))), count(*) FILTER (regexp_matches({0}, '\.\d+0$')) FROM {1})",
      cell, table))[0];
  const double whole_digits = found[2].number_or(1);
  const double scale = found[3].number_or(0);
  if (found[6] != 0 && found[5] != found[3]) return std::nullopt;
  if (found[0] == 0 && scale == 0 && whole_digits <= k_most_bigint_digits) return "BIGINT";
  if (found[0] == 0 && whole_digits + scale <= k_most_decimal_digits)
    return fmt::format("DECIMAL({}, {})", whole_digits + scale, scale);
  return found[1] == 0 && found[4].number_or(0) <= k_longest_double ? std::optional{"DOUBLE"} : std::nullopt;
}

/// Whether a word such as NA may stand where its cell is null.
bool has_words_for_null(const Dataset& data, const Column& column) {
  return column.guess.has_null_words || !data.source().reading.null_values.empty();
}

}  // namespace

StagedRows::StagedRows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules) {
  std::vector<const Column*> kept;
  Names selected;
  for (const Column& column : data.all_columns()) {
    if (column.standing == Standing::nested || lower(column.name) == k_failed_column) continue;
    kept.push_back(&column);
    if (has_words_for_null(data, column)) selected.push_back(column.written());
    // A repaired file of failing rows must not bring its old list along.
    if (data.format() == Format::json && column.standing == Standing::own && data.find(k_failed_column) == nullptr)
      rows_.columns_in_record = kept.size();
    // Parquet would hold it as a double.
    selected.push_back(column.stored_type == "HUGEINT"
                           ? fmt::format("CAST({0} AS DECIMAL(38, 0)) AS {0}", column.cell())
                           : column.cell());
  }
  if (rows_.columns_in_record > 0) selected.push_back(rows_.record = k_record_column);
  Names names;
  for (const RowRule& rule : rules)
    names.push_back(fmt::format("CASE WHEN {} THEN {} END", rule.offending, sql_text(rule.name)));
  const std::string path = scratch_.new_file_name();
  Engine& engine = data.engine();
  copy_in_order(
      engine,
      fmt::format("COPY (SELECT {}, list_filter(\"tidemark:names\", lambda name: name IS NOT NULL) AS failed "
                  "FROM (SELECT *, CAST([{}] AS VARCHAR[]) AS \"tidemark:names\" FROM {} AS source WHERE {})) TO {} "
                  "(FORMAT parquet)",
                  join(selected, ", "), join(names, ", "), data.written_rows(), wanted, sql_text(path)));
  table_ = "read_parquet(" + sql_text(escape_glob(path)) + ", hive_partitioning = false)";
  for (const Column* column : kept) {
    OutputColumn& chosen = rows_.columns.emplace_back(choose_type(engine, *column));
    if (!has_words_for_null(data, *column)) continue;
    const OutputColumn written = OutputColumn::typed(column->name, column->written());
    chosen.text = written.text;
    // Only a type that cannot hold the word has a null for it.
    if (chosen.value == column->cell() && column->stored_type != "HUGEINT") chosen = written;
  }
  const Row counts =
      engine.query("SELECT count(*) FILTER (len(failed) > 0), count(*) FILTER (len(failed) = 0) FROM " + table_)[0];
  counts_ = {static_cast<std::size_t>(counts[0].number()), static_cast<std::size_t>(counts[1].number())};
}

OutputColumn StagedRows::choose_type(Engine& engine, const Column& column) const {
  const std::string cell = column.cell();
  OutputColumn staged = OutputColumn::typed(column.name, cell);
  // Widened bit by bit, 19.99 would gain digits.
  if (column.stored_type == "FLOAT") staged.json = OutputColumn::typed("", sql_double(staged.text)).json;
  if (column.stored_type.ends_with(']') || column.stored_type.starts_with("STRUCT") ||
      column.stored_type.starts_with("MAP"))
    staged.text = staged.json;
  const bool has_strings = column.quoted == Quoted::all || column.quoted == Quoted::some || column.is_typed_text;
  if (!column.stored_type.empty() || has_strings || column.is_forced_text) return staged;
  const auto all_are = [&](const std::string& test) {
    return engine.query(fmt::format("SELECT count(*) FROM {} WHERE NOT {}", table_, test))[0][0] == 0;
  };
  if (column.kind() == Kind::number) {
    const std::optional<std::string> type = number_type(engine, cell, table_);
    if (type) return {column.name, fmt::format("CAST({} AS {})", cell, *type), cell, cell};
  } else if (column.kind() == Kind::boolean && all_are("lower(" + cell + ") IN ('true', 'false')")) {
    return {column.name, "CAST(" + cell + " AS BOOLEAN)", "lower(" + cell + ")", cell};
  } else if (column.quoted == Quoted::none) {
    return {column.name, "CAST(" + cell + " AS JSON)", cell, cell};  // Objects and arrays.
  }
  return staged;
}

OutputRows StagedRows::rows(bool have_failed) const {
  OutputRows rows = rows_;
  rows.from = fmt::format(" FROM {} WHERE len(failed) {} 0", table_, have_failed ? ">" : "=");
  if (!have_failed) return rows;
  OutputColumn& failed = rows.columns.emplace_back(OutputColumn::typed(k_failed_column, "failed"));
  failed.text = failed.json;
  return rows;
}

}  // namespace tidemark
