#include "rows/staged_rows.hpp"

#include <fmt/core.h>

#include "engine/sql.hpp"
#include "rows/copy_in_order.hpp"

namespace tidemark {
namespace {

constexpr const char* k_failed_column = "tidemark_failed";
constexpr double k_most_bigint_digits = 18;
constexpr double k_most_decimal_digits = 38;
constexpr double k_longest_double = 24;  // As -1.2345678901234567e-308.

/// Nothing if some cell is no number that the type would hold.
std::optional<std::string> number_type(Engine& engine, const std::string& cell, const std::string& table) {
  const Row found = engine.query(fmt::format(
      R"(SELECT count(*) FILTER (NOT regexp_full_match({0}, '-?(0|[1-9]\d*)(\.\d+)?')),
       count(*) FILTER (NOT regexp_full_match({0}, '-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d\d?)?')),
       max(length(split_part(ltrim({0}, '-'), '.', 1))), max(length(split_part({0}, '.', 2))), max(length({0})) FROM {1})",
      cell, table))[0];
  const double whole_digits = found[2].number_or(1);
  const double scale = found[3].number_or(0);
  if (found[0] == 0 && scale == 0 && whole_digits <= k_most_bigint_digits) return "BIGINT";
  if (found[0] == 0 && whole_digits + scale <= k_most_decimal_digits)
    return fmt::format("DECIMAL({}, {})", whole_digits + scale, scale);
  return found[1] == 0 && found[4].number_or(0) <= k_longest_double ? std::optional{"DOUBLE"} : std::nullopt;
}

}  // namespace

StagedRows::StagedRows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules) {
  std::vector<const Column*> kept;
  Names selected;
  for (const Column& column : data.all_columns()) {
    if (column.standing == Standing::nested || lower(column.name) == k_failed_column) continue;
    kept.push_back(&column);
    // Parquet would hold it as a double.
    selected.push_back(column.stored_type == "HUGEINT"
                           ? fmt::format("CAST({0} AS DECIMAL(38, 0)) AS {0}", column.cell())
                           : column.cell());
  }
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
                  join(selected, ", "), join(names, ", "), data.rows(), wanted, sql_text(path)));
  table_ = "read_parquet(" + sql_text(escape_glob(path)) + ", hive_partitioning = false)";
  for (const Column* column : kept) columns_.push_back(choose_type(engine, *column));
  const Row counts =
      engine.query("SELECT count(*) FILTER (len(failed) > 0), count(*) FILTER (len(failed) = 0) FROM " + table_)[0];
  counts_ = {static_cast<std::size_t>(counts[0].number()), static_cast<std::size_t>(counts[1].number())};
}

StagedColumn StagedRows::choose_type(Engine& engine, const Column& column) const {
  const std::string cell = column.cell();
  StagedColumn staged{column.name, cell, "CAST(" + cell + " AS VARCHAR)"};
  if (!column.stored_type.empty()) {
    staged.is_number = column.kind() == Kind::number;
    return staged;
  }
  const auto all_are = [&](const std::string& test) {
    return engine.query(fmt::format("SELECT count(*) FROM {} WHERE NOT {}", table_, test))[0][0] == 0;
  };
  const bool has_strings = column.quoted == Quoted::all || column.quoted == Quoted::some;
  if (has_strings || column.is_forced_text) return staged;
  if (column.kind() == Kind::number) {
    const std::optional<std::string> type = number_type(engine, cell, table_);
    staged.is_number = type.has_value();
    if (type) staged.value = fmt::format("CAST({} AS {})", cell, *type);
  } else if (column.kind() == Kind::boolean && all_are("lower(" + cell + ") IN ('true', 'false')")) {
    staged.value = "CAST(" + cell + " AS BOOLEAN)";
  } else if (column.quoted == Quoted::none) {
    staged.value = "CAST(" + cell + " AS JSON)";  // Objects and arrays.
  }
  return staged;
}

std::vector<StagedColumn> StagedRows::columns(bool have_failed) const {
  std::vector<StagedColumn> columns = columns_;
  if (have_failed) columns.push_back({k_failed_column, "failed", "CAST(to_json(failed) AS VARCHAR)"});
  return columns;
}

std::string StagedRows::from(bool have_failed) const {
  return fmt::format(" FROM {} WHERE len(failed) {} 0", table_, have_failed ? ">" : "=");
}

}  // namespace tidemark
