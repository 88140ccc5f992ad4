#include "measure/profiler/rule_counter.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "data/database/sql.hpp"

namespace tidemark {

namespace {

/// A stray blank or another case makes an unknown value, and a blank another shape. So the sample will do for those.
bool is_covered(const LearntRule& rule, const RuleBook& rules) {
  if (rule.form != RuleForm::clean && rule.form != RuleForm::one_case) return false;
  return std::ranges::any_of(rules, [&](const RuleTally& other) {
    const bool covers = other.rule.form == RuleForm::known_values ||
                        (other.rule.form == RuleForm::one_shape && rule.form == RuleForm::clean);
    return covers && other.broken == 0 && other.rule.columns == rule.columns && metric_of_rule(other.rule);
  });
}

}  // namespace

RuleCounter::RuleCounter(Dataset& data, const RuleBook& rules, std::string in_period)
    : data_{data}, in_period_{std::move(in_period)} {
  const std::size_t room =
      data.dialect().most_aggregates - std::min(data.dialect().most_aggregates, data.all_columns().size());
  for (const RuleTally& tally : rules) {
    // The scan counts each column's filled cells in any case.
    if (tally.rule.form == RuleForm::filled || (tally.is_refuted() && !tally.is_established())) continue;
    if (is_covered(tally.rule, rules)) continue;
    std::optional<RuleSql> sql = rules_.size() < room / 2 ? sql_of_rule(data, tally.rule, in_period_) : std::nullopt;
    if (!sql) continue;
    aggregates_.push_back(sql->count);
    rules_.emplace_back(tally.id, std::move(*sql));
  }
}

ExactCounts RuleCounter::counts(std::span<const Node> values) const {
  ExactCounts found;
  for (std::size_t i = 0; i < rules_.size(); ++i) found[rules_[i].first] = values[i].number();
  return found;
}

void RuleCounter::complete(ExactCounts& counts) const {
  for (const auto& [id, sql] : rules_) {
    if (!sql.count_is_least || counts.at(id) == 0) continue;
    counts[id] = data_
                     .query(fmt::format("SELECT {} FROM {} AS source WHERE {} AND {}", sql_double("count(*)"),
                                        data_.rows(), in_period_, sql.offending))[0][0]
                     .number();
  }
}

}  // namespace tidemark
