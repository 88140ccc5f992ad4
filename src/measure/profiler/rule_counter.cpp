#include "measure/profiler/rule_counter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"

namespace tidemark {

RuleCounter::RuleCounter(Dataset& data, const RuleBook& rules, const ProfileSql& sql, Scan scan)
    : data_{data}, scan_{scan}, in_period_{sql.in_periods()}, taps_{data, sql.has_time()} {
  const std::size_t most = data.dialect().most_aggregates;
  const std::size_t room = most - std::min(most, data.all_columns().size());
  const bool may_tap = scan == Scan::of_one_night && data.dialect().calls_back;
  for (const RuleTally& tally : rules) {
    // The scan counts each column's filled cells in any case.
    if (tally.rule.form == RuleForm::filled || (tally.is_refuted() && !tally.is_established())) continue;
    const std::vector<const Column*> columns = columns_of_rule(data, tally.rule);
    if (columns.empty() || in_sql_.size() >= room / 2) continue;
    if (RuleTaps::Result result = may_tap ? taps_.add(tally, columns) : nullptr) {
      in_taps_.push_back({tally.rule, std::move(result)});
    } else if (std::optional<RuleSql> own = sql_of_rule(data, tally.rule, in_period_)) {
      aggregates_.push_back(own->count);
      in_sql_.push_back({tally.id, std::move(*own)});
    }
  }
  aggregates_.insert(aggregates_.end(), taps_.aggregates().begin(), taps_.aggregates().end());
}

ExactCounts RuleCounter::counts(std::span<const Node> values) const {
  ExactCounts found;
  for (std::size_t i = 0; i < in_sql_.size(); ++i) {
    const auto& [id, sql] = in_sql_[i];
    const bool may_be_more = scan_ == Scan::of_one_night && sql.count_is_least && values[i].number() > 0;
    found[id] = may_be_more ? count_alone(sql) : values[i].number();
  }
  for (const auto& [rule, result] : in_taps_) {
    const std::optional<double> broken = result();
    found[rule.id()] = broken ? *broken : count_alone(sql_of_rule(data_, rule, in_period_).value());
  }
  return found;
}

double RuleCounter::count_alone(const RuleSql& sql) const {
  return data_
      .query(fmt::format("SELECT {} FROM {} AS source WHERE {} AND {}",
                         sql_double(sql.count_is_least ? "count(*)" : sql.count), data_.rows(), in_period_,
                         sql.count_is_least ? sql.offending : "true"))[0][0]
      .number();
}

}  // namespace tidemark
