#pragma once

#include <map>
#include <set>

#include "logic/model/table_facts.hpp"

namespace tidemark {

/// Which tables depend on which. A node may also be a view that is not watched, or an exposure such as a dashboard.
class Lineage {
 public:
  /// A table that is built from any is taken to be built from those that it refers to as well.
  void add(const FactsByTable& tables);
  void add_build(const std::string& from, const std::string& to) { below_[from][to] = Tie::build; }

  /// Whether `to` is built from `from`, however indirectly.
  [[nodiscard]] bool feeds(const std::string& from, const std::string& to) const {
    return reached_from(from, Tie::build).contains(to);
  }
  /// All that is built from it or refers to it, however indirectly.
  [[nodiscard]] std::set<std::string> below(const std::string& table) const { return reached_from(table, Tie::key); }
  /// How many nodes it is below. So what is upstream has a lower one.
  [[nodiscard]] std::size_t depth_of(const std::string& table) const;

 private:
  enum class Tie { key, build };

  /// Without itself.
  [[nodiscard]] std::set<std::string> reached_from(const std::string& table, Tie weakest) const;

  std::map<std::string, std::map<std::string, Tie>> below_;
};

}  // namespace tidemark
