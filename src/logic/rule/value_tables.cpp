#include "logic/rule/value_tables.hpp"

#include <algorithm>
#include <map>

#include "logic/model/personal.hpp"

namespace tidemark {
namespace {

/// A step usually joins a hundredth of the rows. One with half as many again is mostly of one value.
constexpr double k_share_of_a_heavy_step = 0.015;
/// So that blurring moves no more than a few thousandths of the rows across a value.
constexpr double k_finer_than_quantiles = 10;

Node::List blurred_steps(const Node& distribution) {
  const Node::List& steps = distribution["steps"].list();
  const auto value_at = [&](std::size_t place) { return steps[place].list().at(0).number(); };
  const double spread = value_at(steps.size() - 1 - steps.size() / 4) - value_at(steps.size() / 4);
  const double heavy = std::max(k_rows_to_share_a_cell, k_share_of_a_heavy_step * distribution["count"].number());
  Node::List kept;
  for (const Node& step : steps) {
    const double value = step.list().at(0).number();
    const double rows = step.list().at(1).number();
    kept.emplace_back(Node::List{rows >= heavy ? value : blurred(value, spread / k_finer_than_quantiles), rows});
  }
  return kept;
}

}  // namespace

std::set<std::string> shared_labels(const Metric& metric, const Node& table) {
  const ColumnPrivacy privacy{metric.columns().at(0)};
  Names labels;
  for (const auto& [label, count] : table["values"].map()) {
    if (!DigestKey::is_digest(label)) labels.push_back(label);
  }
  std::set<std::string> shared;
  if (privacy.of_most(labels) != Privacy::none) return shared;
  for (const auto& [label, count] : table["values"].map()) {
    const double rows = (count.is_map() ? count["absolute"] : count).number();
    if (rows >= k_rows_to_share_a_cell && privacy.of(label) == Privacy::none) shared.insert(label);
  }
  return shared;
}

Node without_private_cells(const Metric& metric, Node table, const DigestKey& key, bool may_name_cells) {
  if (!metric.is("distribution") && !metric.is("histogram")) return table;
  if (table.find("steps") != nullptr) {
    table.entry("steps") = blurred_steps(table);
    return table;
  }
  const std::set<std::string> shared = may_name_cells ? shared_labels(metric, table) : std::set<std::string>{};
  Node::Map values = table["values"].map();
  for (auto& [label, count] : values) {
    if (!shared.contains(label) && label != "NullValue") label = key.digest(label);
  }
  table.entry("values") = std::move(values);
  return table;
}

std::vector<Node> with_known_labels(std::vector<Node> tables, const DigestKey& key) {
  std::map<std::string, std::string> labels;  // By their digests.
  for (const Node& table : tables) {
    for (const auto& [label, count] : table["values"].map()) {
      if (!DigestKey::is_digest(label)) labels.try_emplace(key.digest(label), label);
    }
  }
  for (Node& table : tables) {
    if (table.find("values") == nullptr) continue;
    Node::Map values = table["values"].map();
    for (auto& [label, count] : values) {
      if (const auto known = labels.find(label); known != labels.end()) label = known->second;
    }
    table.entry("values") = std::move(values);
  }
  return tables;
}

}  // namespace tidemark
