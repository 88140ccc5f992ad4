#include "logic/incident/lineage.hpp"

#include <algorithm>

namespace tidemark {

void Lineage::add(const FactsByTable& tables) {
  for (const auto& [table, facts] : tables) {
    for (const std::string& input : facts.built_from) add_build(input, table);
    for (const auto& [column, parent] : facts.references)
      below_[parent.table].try_emplace(table, facts.built_from.empty() ? Tie::key : Tie::build);
  }
}

std::set<std::string> Lineage::reached_from(const std::string& table, Tie weakest) const {
  std::set<std::string> reached;
  for (Names open{table}; !open.empty();) {
    const auto ties = below_.find(open.back());
    open.pop_back();
    if (ties == below_.end()) continue;
    for (const auto& [next, tie] : ties->second) {
      if (tie >= weakest && next != table && reached.insert(next).second) open.push_back(next);
    }
  }
  return reached;
}

std::size_t Lineage::depth_of(const std::string& table) const {
  std::set<std::string> above;
  for (Names open{table}; !open.empty();) {
    const std::string lower_one = std::move(open.back());
    open.pop_back();
    for (const auto& [upper, ties] : below_) {
      if (ties.contains(lower_one) && upper != table && above.insert(upper).second) open.push_back(upper);
    }
  }
  return above.size();
}

}  // namespace tidemark
