#include "measure/rows/row_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/files.hpp"
#include "base/json.hpp"
#include "data/database/sql.hpp"
#include "measure/rows/copy_in_order.hpp"

namespace tidemark {
namespace {

enum class RowFormat { parquet, json_lines, csv };

std::optional<RowFormat> row_format_of(const std::string& path) {
  const std::string name = lower(path);
  if (name.ends_with(".parquet")) return RowFormat::parquet;
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) return RowFormat::json_lines;
  return name.ends_with(".csv") ? std::optional{RowFormat::csv} : std::nullopt;
}

/// A sign may also start a number, a phone number or a dash, none of which can name a function, a cell or a program.
bool would_run(std::string_view cell) {
  const std::string_view text = trim(cell);
  if (text.starts_with('=') || text.starts_with('@')) return true;
  if (!text.starts_with('+') && !text.starts_with('-')) return false;
  return !parse_number(text) &&
         text.find_first_not_of("0123456789 .,'()/%-\u00A0\u202F€£", 1) != std::string_view::npos;
}

class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& output) : output_{output} {}

  void put(std::optional<std::string_view> cell, bool is_last) {
    if (cell) {
      const bool is_guarded = would_run(*cell);
      guarded_ += is_guarded ? 1 : 0;
      // Semicolons and tabs too, since some spreadsheets split on them and would find a formula behind one.
      const bool is_quoted = cell->empty() || cell->find_first_of(",;\t\"\r\n") != std::string_view::npos;
      output_ << (is_quoted ? "\"" : "") << (is_guarded ? "'" : "");
      is_quoted ? output_ << replace_all(*cell, "\"", "\"\"") << '"' : output_ << *cell;
    }
    output_ << (is_last ? '\n' : ',');
  }
  [[nodiscard]] std::size_t guarded() const { return guarded_; }

 private:
  std::ostream& output_;
  std::size_t guarded_ = 0;
};

/// Returns how many cells it has guarded.
std::size_t write_csv(Engine& engine, const OutputRows& rows, std::ostream& output) {
  CsvWriter csv{output};
  Names selected;
  for (const OutputColumn& column : rows.columns) {
    selected.push_back(column.text);
    csv.put(column.name, selected.size() == rows.columns.size());
  }
  engine.stream("SELECT " + join(selected, ", ") + rows.from, [&](const RowView& row) {
    for (std::size_t i = 0; i < row.size(); ++i) csv.put(row.text(i), i + 1 == row.size());
  });
  return csv.guarded();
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
  engine.stream("SELECT " + join(selected, ", ") + rows.from, [&](const RowView& row) {
    const std::string_view record = row.text(0).value_or("{}");
    std::string line{trim(record.substr(0, record.rfind('}')))};
    for (std::size_t i = 0; i < keys.size(); ++i)
      line.append(line == "{" ? "" : ",").append(keys[i]).append(row.text(i + 1).value_or("null"));
    output << strict_line(std::move(line)) << "}\n";
  });
}

void write_parquet(Engine& engine, const OutputRows& rows, const std::string& path) {
  Names selected;
  for (const OutputColumn& column : rows.columns) selected.push_back(column.value + " AS " + sql_name(column.name));
  copy_in_order(engine, fmt::format("COPY (SELECT {}{}) TO {} (FORMAT parquet, USE_TMP_FILE false)",
                                    join(selected, ", "), rows.from, sql_text(path)));
}

}  // namespace

OutputColumn OutputColumn::typed(std::string name, const std::string& value) {
  return {std::move(name), value, "CAST(to_json(" + value + ") AS VARCHAR)", "CAST(" + value + " AS VARCHAR)"};
}

bool is_row_file(const std::string& path) { return row_format_of(path).has_value(); }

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
  std::ofstream output{path, std::ios::binary};
  std::size_t guarded = 0;
  if (format == RowFormat::csv) {
    guarded = write_csv(engine, rows, output);
  } else {
    write_json_lines(engine, rows, output);
  }
  if (!output.flush()) throw_system_error(name, "write");
  if (guarded == 0) return {};
  return {fmt::format(
      "{}: put an apostrophe before {} that a spreadsheet would run; .parquet and .jsonl keep such cells as they are",
      name, counted(guarded, "cell"))};
}

}  // namespace tidemark
