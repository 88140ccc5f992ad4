#include "logic/model/example_row.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace tidemark {
namespace {

std::string cells_text(const std::vector<ExampleRow::Cell>& cells) {
  Names parts;
  for (const auto& [column, text] : cells) parts.push_back(column + (text ? " = " + excerpt(*text) : " is empty"));
  return join(parts, ", ");
}

Node cells_node(const std::vector<ExampleRow::Cell>& cells) {
  Node::Map entries;
  for (const auto& [column, text] : cells) entries.emplace_back(column, text ? Node{*text} : Node{});
  return entries;
}

}  // namespace

std::string ExampleRow::text() const {
  const std::string place = row == 0 ? "a row"
                            : line   ? fmt::format("{}:{}", file, *line)
                                     : fmt::format("{}{}row {}", file, file.empty() ? "" : " ", row);
  const auto is_shown_anyway = [&](const Cell& part) {
    return std::ranges::count(cells, part.column, &Cell::column) > 0;
  };
  const std::string named = std::ranges::all_of(key, is_shown_anyway) ? "" : " (" + cells_text(key) + ")";
  return place + named + (cells.empty() ? "" : ": " + cells_text(cells));
}

Node ExampleRow::node() const {
  return Node::Map{{"file", file.empty() ? Node{} : Node{file}},
                   {"line", line ? Node{*line} : Node{}},
                   {"row", row},
                   {"key", cells_node(key)},
                   {"cells", cells_node(cells)}};
}

}  // namespace tidemark
