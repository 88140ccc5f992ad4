#pragma once

#include <optional>
#include <span>

#include "logic/watch/rule_book.hpp"
#include "measure/profiler/profile_sql.hpp"
#include "measure/profiler/rule_sql.hpp"
#include "measure/profiler/rule_taps.hpp"

namespace tidemark {

/// Has a scan count the rows that break learnt rules.
class RuleCounter {
 public:
  enum class Scan {
    of_one_night,  ///< Where it only shows that a rule is broken, a scan for that rule then counts the rows.
    of_many_nights
  };

  RuleCounter(Dataset& data, const RuleBook& rules, const ProfileSql& sql, Scan scan);

  [[nodiscard]] const Names& aggregates() const { return aggregates_; }
  /// From the aggregates' values.
  [[nodiscard]] ExactCounts counts(std::span<const Node> values) const;

 private:
  struct InSql {
    TextId id = 0;
    RuleSql sql{};
  };
  struct InTap {
    LearntRule rule{};
    RuleTaps::Result result{};
  };

  [[nodiscard]] double count_alone(const RuleSql& sql) const;

  Dataset& data_;
  Scan scan_;
  std::string in_period_;
  RuleTaps taps_;
  std::vector<InSql> in_sql_;  // In the order of their aggregates.
  std::vector<InTap> in_taps_;
  Names aggregates_;
};

}  // namespace tidemark
