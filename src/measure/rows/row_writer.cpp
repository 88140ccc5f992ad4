#include "measure/rows/row_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/files.hpp"
#include "base/json.hpp"
#include "data/database/sql.hpp"
#include "data/engine/tap.hpp"
#include "measure/rows/csv_rows.hpp"

namespace tidemark {
namespace {

enum class RowFormat { parquet, json_lines, csv };

std::optional<RowFormat> row_format_of(const std::string& path) {
  const std::string name = lower(path);
  if (name.ends_with(".parquet")) return RowFormat::parquet;
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) return RowFormat::json_lines;
  return name.ends_with(".csv") ? std::optional{RowFormat::csv} : std::nullopt;
}

/// On one line, and with NaN and the infinities as strings, since JSON has no such numbers.
std::string strict_line(std::string json) {
  std::ranges::replace_if(
      json, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  if (!contains(json, "NaN") && !contains(json, "Infinity")) return json;
  return with_bare_words(json, [](std::string_view word) {
    return word.ends_with("NaN") || word.ends_with("Infinity") ? fmt::format("\"{}\"", word) : std::string{word};
  });
}

void write_json_lines(Engine& engine, const OutputRows& rows, std::ostream& output) {
  Names selected{rows.record.empty() ? "'{}'" : rows.record};
  Names keys;
  for (const OutputColumn& column : std::span{rows.columns}.subspan(rows.columns_in_record)) {
    selected.push_back(column.json);
    keys.push_back(strict_json(column.name) + ":");
  }
  const std::string line_sql = format_rows(engine, selected, [keys](TappedCells cells, std::string& line) {
    const std::string_view record = cells[0].value_or("{}");
    line = trim(record.substr(0, record.rfind('}')));
    for (std::size_t i = 0; i < keys.size(); ++i)
      line.append(line == "{" ? "" : ",").append(keys[i]).append(cells[i + 1].value_or("null"));
    line = strict_line(std::move(line)) + "}\n";
  });
  engine.stream("SELECT " + line_sql + rows.from, [&](const RowView& row) { output << row.text(0).value_or(""); });
}

void write_parquet(Engine& engine, const OutputRows& rows, const std::string& path) {
  Names selected;
  for (const OutputColumn& column : rows.columns) selected.push_back(column.value + " AS " + sql_name(column.name));
  engine.run(fmt::format("COPY (SELECT {}{}) TO {} (FORMAT parquet, USE_TMP_FILE false)", join(selected, ", "),
                         rows.from, sql_text(path)));
}

}  // namespace

OutputColumn OutputColumn::typed(std::string name, const std::string& value) {
  return {std::move(name), value, "CAST(to_json(" + value + ") AS VARCHAR)", "CAST(" + value + " AS VARCHAR)"};
}

bool is_row_file(const std::string& path) { return row_format_of(path).has_value(); }

bool has_types(const std::string& path) { return row_format_of(path) != RowFormat::csv; }

void require_row_format(const std::string& path) {
  if (!is_row_file(path))
    throw UsageError{{path}, "its ending names no format for rows", "end it in .parquet, .jsonl or .csv"};
}

Names write_row_file(Engine& engine, const OutputRows& rows, const std::string& name, const std::string& path) {
  const RowFormat format = row_format_of(name).value();
  if (format == RowFormat::parquet) {
    write_parquet(engine, rows, path);
    return {};
  }
  if (format == RowFormat::csv) {
    CsvRows csv{name, path, rows.columns};
    engine.stream("SELECT " + csv.line_sql(engine) + rows.from,
                  [&](const RowView& row) { csv.add(row.text(0).value_or("")); });
    return csv.finish();
  }
  std::ofstream output{path, std::ios::binary};
  write_json_lines(engine, rows, output);
  if (!output.flush()) throw_system_error(name, "write");
  return {};
}

}  // namespace tidemark
