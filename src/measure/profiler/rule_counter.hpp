#pragma once

#include "logic/watch/rule_book.hpp"
#include "measure/profiler/rule_sql.hpp"

namespace tidemark {

/// Has a scan count the rows that break learnt rules.
class RuleCounter {
 public:
  /// `in_period` holds for the rows of the scan.
  RuleCounter(Dataset& data, const RuleBook& rules, std::string in_period);

  [[nodiscard]] const Names& aggregates() const { return aggregates_; }
  /// From the aggregates' values.
  [[nodiscard]] ExactCounts counts(std::span<const Node> values) const;
  /// Where the scan had one night, and has only shown that a rule is broken. It costs a scan for each such rule.
  void complete(ExactCounts& counts) const;

 private:
  Dataset& data_;
  std::string in_period_;
  std::vector<std::pair<TextId, RuleSql>> rules_;
  Names aggregates_;
};

}  // namespace tidemark
