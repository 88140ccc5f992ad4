#include "measure/rows/csv_rows.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "data/engine/tap.hpp"

namespace tidemark {
namespace {

/// A sign may also start a number, a phone number or a dash, none of which can name a function, a cell or a program.
bool would_run(std::string_view cell) {
  const std::string_view text = trim(cell);
  if (text.starts_with('=') || text.starts_with('@')) return true;
  if (!text.starts_with('+') && !text.starts_with('-')) return false;
  return !parse_number(text) &&
         text.find_first_not_of("0123456789 .,'()/%-\u00A0\u202F€£", 1) != std::string_view::npos;
}

/// Semicolons and tabs too, since some spreadsheets split on them and would find a formula behind one.
bool needs_quotes(std::string_view cell) {
  bool needs = cell.empty();
  for (const char c : cell) needs |= c == ',' || c == ';' || c == '"' || c == '\t' || c == '\r' || c == '\n';
  return needs;
}

/// Returns how many cells it has guarded.
std::size_t append_csv_line(TappedCells cells, std::string& line) {
  std::size_t guarded = 0;
  for (const std::optional<std::string_view>& cell : cells) {
    if (cell) {
      const bool is_guarded = would_run(*cell);
      guarded += is_guarded ? 1 : 0;
      const bool is_quoted = needs_quotes(*cell);
      if (is_quoted) line += '"';
      if (is_guarded) line += '\'';
      is_quoted ? line.append(replace_all(*cell, "\"", "\"\"")).append(1, '"') : line.append(*cell);
    }
    line += &cell == &cells.back() ? '\n' : ',';
  }
  return guarded;
}

}  // namespace

CsvRows::CsvRows(std::string name, const std::string& path, std::vector<OutputColumn> columns)
    : name_{std::move(name)}, columns_{std::move(columns)}, output_{path, std::ios::binary} {
  std::vector<std::optional<std::string_view>> names;
  names.reserve(columns_.size());
  for (const OutputColumn& column : columns_) names.emplace_back(column.name);
  std::string header;
  *guarded_cells_ += append_csv_line(names, header);
  output_ << header;
}

std::string CsvRows::line_sql(Engine& engine) const {
  Names cells;
  for (const OutputColumn& column : columns_) cells.push_back(column.text);
  return format_rows(engine, cells, [guarded = guarded_cells_](TappedCells row, std::string& line) {
    if (const std::size_t more = append_csv_line(row, line); more > 0) *guarded += more;
  });
}

void CsvRows::add(std::string_view line) {
  output_ << line;
  ++rows_;
}

Names CsvRows::finish() {
  if (!output_.flush()) throw_system_error(name_, "write");
  if (*guarded_cells_ == 0) return {};
  return {fmt::format(
      "{}: put an apostrophe before {} that a spreadsheet would run; .parquet and .jsonl keep such cells as they are",
      name_, counted(*guarded_cells_, "cell"))};
}

}  // namespace tidemark
