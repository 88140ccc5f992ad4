#include <cmath>
#include <set>

#include "core/json.hpp"
#include "report/output.hpp"

namespace tidemark {
namespace {

std::string text_cell(std::string text) {
  // A spreadsheet would run such a cell as a formula. The apostrophe makes it text.
  const std::size_t start = text.find_first_not_of(' ');
  if (start != std::string::npos && contains("=+-@\t\r\n", text.substr(start, 1))) text.insert(0, "'");
  Names lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  text = join(lines, "\n");
  // Semicolons too, since some spreadsheets split on them and would find a formula behind one.
  return text.find_first_of(",;\"\n") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string cell(const Node& value) {
  if (value.is_null()) return {};
  if (value.is_number()) return std::isfinite(value.number()) ? exact_number(value.number()) : "";
  return text_cell(value.is_text() ? value.text() : strict_json(value));
}

/// An empty cell means that a row lacks the tag, so a null segment would read back as the total.
Node empty_tags(const Node& row) {
  Node tags;
  for (const auto& [name, value] : row["tags"].map()) {
    if (value.text().empty()) tags.entry(name) = value;
  }
  return tags;
}

}  // namespace

std::string render_csv(const Output& output) {
  if (output.document.is_null()) return {};
  const Node::List alone(output.rows.empty() ? 1 : 0, output.document);
  const Node::List& rows = output.rows.empty() ? alone : output.document[output.rows].list();
  Names columns = output.columns;
  if (output.rows.empty()) {
    for (const auto& [key, value] : output.document.map()) columns.push_back(key);
  }
  std::set<std::string> tags;
  bool any_empty = false;
  for (const Node& row : rows) {
    for (const auto& [name, value] : row["tags"].map()) tags.insert(name);
    any_empty = any_empty || (output.is_series_file && !empty_tags(row).is_null());
  }
  Names header = columns;
  for (const std::string& tag : tags)
    header.push_back(text_cell(is_one_of(lower(tag), columns) || lower(tag) == "tags" ? "tag." + tag : tag));
  if (any_empty) header.emplace_back("tags");
  std::string text = join(header, ",") + "\n";
  for (const Node& row : rows) {
    Names cells;
    for (const std::string& column : columns) cells.push_back(cell(row[column]));
    for (const std::string& tag : tags) cells.push_back(cell(row["tags"][tag]));
    if (any_empty) cells.push_back(cell(empty_tags(row)));
    text += join(cells, ",") + "\n";
  }
  return text;
}

}  // namespace tidemark
