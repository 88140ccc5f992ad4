#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/csv_cell.hpp"
#include "base/json.hpp"
#include "front/report/output.hpp"

namespace tidemark {
namespace {

std::string cell(const Node& value) {
  if (value.is_null()) return {};
  if (value.is_number()) return std::isfinite(value.number()) ? exact_number(value.number()) : "";
  return csv_text_cell(value.is_text() ? value.text() : strict_json(value));
}

/// The tags that their own cells would not give back, since those are empty, get trimmed, or were made harmless.
Node awkward_tags(const Node& row) {
  Node tags;
  for (const auto& [name, value] : row["tags"].map()) {
    const std::string& text = value.text();
    if (text.empty() || trim(text) != text || harmless_cell(text) != text) tags.entry(name) = value;
  }
  return tags;
}

/// A column that only a series file has, and only if a row needs it.
struct Extra {
  const char* name;
  Node (*of)(const Node& row);
};
constexpr std::array k_extras{Extra{"tags", awkward_tags}, Extra{"value.json", [](const Node& row) {
                                                                   return row["value"].is_map() ? row["value"] : Node{};
                                                                 }}};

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
  for (const Node& row : rows) {
    for (const auto& [name, value] : row["tags"].map()) tags.insert(name);
  }
  Names header = columns;
  for (const std::string& tag : tags)
    header.push_back(csv_text_cell(
        is_one_of(lower(tag), columns) || lower(tag) == "tags" || is_like_formula(tag) ? "tag." + tag : tag));
  std::vector<Extra> extras;
  for (const Extra& extra : k_extras) {
    if (!output.is_series_file || std::ranges::all_of(rows, [&](const Node& row) { return extra.of(row).is_null(); }))
      continue;
    extras.push_back(extra);
    header.emplace_back(extra.name);
  }
  std::string text = join(header, ",") + "\n";
  for (const Node& row : rows) {
    Names cells;
    for (const std::string& column : columns)
      cells.push_back(output.is_series_file && row[column].is_map() ? "" : cell(row[column]));
    for (const std::string& tag : tags) cells.push_back(cell(row["tags"][tag]));
    for (const Extra& extra : extras) cells.push_back(cell(extra.of(row)));
    text += join(cells, ",") + "\n";
  }
  return text;
}

}  // namespace tidemark
