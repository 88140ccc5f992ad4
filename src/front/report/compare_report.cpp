#include "front/report/compare_report.hpp"

#include <fmt/core.h>

#include "front/report/terminal.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

Node cell_node(const std::optional<std::string>& cell) { return cell ? Node{*cell} : Node{}; }
std::string shown_cell(const std::optional<std::string>& cell) { return cell ? excerpt(*cell) : "null"; }

Node::List example_nodes(const Differences& found) {
  Node::List examples;
  for (const ColumnChanges& column : found.columns) {
    for (const ChangedCell& cell : column.examples)
      examples.emplace_back(Node::Map{{"kind", "changed"},
                                      {"key", tags_to_node(cell.key)},
                                      {"column", column.name},
                                      {"left", cell_node(cell.left)},
                                      {"right", cell_node(cell.right)}});
  }
  for (const auto& [kind, side] : {std::pair{"only_left", &found.left}, {"only_right", &found.right}}) {
    for (const Tags& key : side->keys) examples.emplace_back(Node::Map{{"kind", kind}, {"key", tags_to_node(key)}});
  }
  return examples;
}

std::string changes_text(const Differences& found) {
  std::vector<Names> rows;
  for (const ColumnChanges& column : found.columns) {
    if (column.rows == 0) continue;
    Names lead{column.name, short_number(static_cast<double>(column.rows), 15)};
    if (column.examples.empty()) rows.push_back({lead[0], lead[1], "", "", ""});
    for (const ChangedCell& cell : column.examples) {
      rows.push_back({lead[0], lead[1], format_tags(cell.key), shown_cell(cell.left), shown_cell(cell.right)});
      lead = {"", ""};
    }
  }
  return rows.empty() ? "" : format_table({"column", "rows", "key", "left", "right"}, rows) + "\n";
}

std::string one_side_text(const std::string& name, const OneSide& side) {
  std::string text;
  if (!side.columns.empty())
    text += printable(fmt::format("only {} has the columns {}", name, join(side.columns, ", "))) + "\n";
  if (side.rows == 0) return text;
  Names keys;
  for (const Tags& key : side.keys) keys.push_back(format_tags(key));
  if (!keys.empty() && keys.size() < side.rows) keys.emplace_back("…");
  return text +
         printable(fmt::format("only {} has {}{}{}", name, counted(side.rows, "row"), keys.empty() ? "" : ": ",
                               join(keys, "; "))) +
         "\n";
}

std::string compare_text(const ComparedDatasets& compared) {
  const Differences& found = compared.differences;
  if (found.are_none())
    return fmt::format("no difference in {} and {}{}\n", counted(found.same, "row"),
                       counted(found.columns.size(), "column"), found.has_key ? " beside the key" : "");
  const auto number = [](std::size_t count) { return short_number(static_cast<double>(count), 15); };
  const std::string own =
      one_side_text(compared.left_name, found.left) + one_side_text(compared.right_name, found.right);
  return fmt::format("{}{}{}{} changed, {} only left, {} only right, {} the same\n", changes_text(found), own,
                     own.empty() ? "" : "\n", number(found.changed), number(found.left.rows), number(found.right.rows),
                     number(found.same));
}

}  // namespace

Output compare_output(const ComparedDatasets& compared) {
  const Differences& found = compared.differences;
  Node columns = Node::Map{};
  for (const ColumnChanges& column : found.columns) columns.entry(column.name) = column.rows;
  return {
      .document = Node::Map{{"same", found.same},
                            {"changed", found.changed},
                            {"only_left", found.left.rows},
                            {"only_right", found.right.rows},
                            {"columns", columns},
                            {"only_left_columns", Node::List{found.left.columns.begin(), found.left.columns.end()}},
                            {"only_right_columns", Node::List{found.right.columns.begin(), found.right.columns.end()}},
                            {"examples", example_nodes(found)}},
      .text = fixed_text(compare_text(compared)),
      .notices = compared.notices};
}

}  // namespace tidemark
