#include "measure/locate/examples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "data/database/sql.hpp"
#include "data/engine/row_order.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_cells_shown = 6;

using ShownColumns = std::vector<const Column*>;

ShownColumns key_columns(const Dataset& data, const Names& key) {
  ShownColumns columns;
  for (const std::string& name : key) {
    if (const Column* column = data.find(name)) columns.push_back(column);
  }
  const Column& first = data.columns().front();
  const bool names_rows = first.kind() == Kind::text || (first.kind() == Kind::number && first.guess.whole);
  if (columns.empty() && first.may_be_key && names_rows) columns.push_back(&first);
  return columns;
}

std::vector<ExampleRow::Cell> read_cells(const ShownColumns& columns, Row::const_iterator label) {
  std::vector<ExampleRow::Cell> cells;
  for (const Column* column : columns) {
    cells.push_back({column->name, label->is_null() ? std::nullopt : std::optional{label->text()}});
    ++label;
  }
  return cells;
}

/// How many rows of the dataset come before each file's, up to the file that has the last row.
std::map<std::string, std::size_t> rows_before_files(Dataset& data, std::size_t last_row) {
  std::map<std::string, std::size_t> before;
  if (data.file_count() < 2) return before;
  for (const Row& row : data.query("SELECT * FROM " + data.first_rows_of_files(last_row)))
    before[row[0].text()] = static_cast<std::size_t>(row[1].number()) - 1;
  return before;
}

/// Takes rows that have the engine's name of their file and their number in the dataset.
void place_in_files(Dataset& data, std::vector<ExampleRow>& examples) {
  std::map<std::string, std::size_t> before = rows_before_files(data, examples.back().row);
  std::map<std::string, std::vector<ExampleRow*>> by_file;
  for (ExampleRow& example : examples) by_file[example.file].push_back(&example);
  for (const auto& [file, own] : by_file) {
    std::vector<std::size_t> rows;
    for (ExampleRow* example : own) {
      rows.push_back(example->row -= before[file]);
      example->file = data.file_name(file);
    }
    const std::vector<std::size_t> lines = data.lines_in(file, rows);
    for (std::size_t i = 0; i < lines.size(); ++i) own[i]->line = lines[i];
  }
}

}  // namespace

std::vector<ExampleRow> find_examples(Dataset& data, const std::optional<Slicing>& slicing, const Suspects& suspects,
                                      const ExampleRequest& request) {
  if (suspects.offending.empty()) return {};
  ShownColumns key = key_columns(data, request.key);
  ShownColumns shown = suspects.columns;
  for (ShownColumns* columns : {&key, &shown})
    std::erase_if(*columns, [&](const Column* column) { return is_one_of(lower(column->name), request.unshown); });
  shown.resize(std::min(shown.size(), k_most_cells_shown));
  // A server's rows have no places, and go by their keys.
  const bool has_places = data.shows_rows();
  Names selected = has_places ? Names{sql_double(k_row_column), k_file_column} : Names{sql_double("0"), "''"};
  for (const Column* column : key) selected.push_back(column->label());
  for (const Column* column : shown) selected.push_back(column->label());
  std::string sql = fmt::format(
      R"(SELECT {} FROM (SELECT *, {} AS "tidemark:broken" {}) AS tested WHERE "tidemark:broken")",
      join(selected, ", "), suspects.offending,
      rows_in_question(data, has_places ? data.numbered_rows() : data.rows(), slicing, suspects, request.segment));
  // Unsorted, the scan ends at the last row that is shown.
  if (!has_places || !keeps_row_order(data.engine(), sql))
    sql += has_places || selected.size() == 2 ? " ORDER BY 1" : " ORDER BY 3";
  sql += fmt::format(" LIMIT {}", request.most);
  std::vector<ExampleRow> examples;
  for (const Row& row : data.query(sql)) {
    const auto labels = row.begin() + 2;
    examples.push_back({.file = row[1].text(),
                        .row = static_cast<std::size_t>(row[0].number()),
                        .key = read_cells(key, labels),
                        .cells = read_cells(shown, labels + static_cast<std::ptrdiff_t>(key.size()))});
  }
  if (data.file_count() > 0 && !examples.empty()) place_in_files(data, examples);
  return examples;
}

}  // namespace tidemark
