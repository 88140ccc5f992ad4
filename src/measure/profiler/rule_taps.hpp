#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "logic/watch/learnt_rule.hpp"
#include "measure/analyzer/tallies.hpp"

namespace tidemark {

/// Tests learnt rules on the cells as they pass in a scan of one night, where that is much quicker than their SQL.
class RuleTaps {
 public:
  /// After the scan: how many rows broke the rule. Nothing if only a scan of its own can tell.
  using Result = std::function<std::optional<double>()>;

  /// Of the scan's rows, `in_night` holds for those that count.
  RuleTaps(Dataset& data, std::string in_night) : data_{data}, in_night_{std::move(in_night)}, proofs_{data} {}

  /// Empty if the rule is better left to SQL. `columns` are the rule's.
  [[nodiscard]] Result add(const RuleTally& before, const std::vector<const Column*>& columns);
  /// The scan must compute them.
  [[nodiscard]] const Names& aggregates() const { return aggregates_; }

 private:
  class TextTests;

  [[nodiscard]] Result test_text(const LearntRule& rule, const Column& column);
  [[nodiscard]] Result prove_unique(const Column& column);
  [[nodiscard]] Result prove_settled(const Column& column, const Column& by);
  [[nodiscard]] std::string where_filled(const std::vector<const Column*>& columns, const std::string& value) const;

  Dataset& data_;
  std::string in_night_;
  Tallies proofs_;
  std::map<const Column*, std::shared_ptr<TextTests>> text_tests_;
  Names aggregates_;
};

}  // namespace tidemark
