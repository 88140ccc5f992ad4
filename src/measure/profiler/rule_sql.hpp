#pragma once

#include <optional>

#include "data/dataset/dataset.hpp"
#include "logic/watch/learnt_rule.hpp"

namespace tidemark {

/// The rule as a suite would write it: the share of the rows that keep it. Nothing where that would take cells which
/// are not kept.
[[nodiscard]] std::optional<std::string> metric_of_rule(const LearntRule& rule);

/// A learnt rule, as SQL on Dataset::rows.
struct RuleSql {
  std::vector<const Column*> columns{};
  std::string offending{};      ///< Holds for the rows that break it.
  std::string count{};          ///< An aggregate of how many do.
  bool count_is_least = false;  ///< More may, unless it is 0.
};

/// None unless the data has all of them, and of the right kinds.
[[nodiscard]] std::vector<const Column*> columns_of_rule(const Dataset& data, const LearntRule& rule);

/// `in_period` holds for the night's rows. Nothing if the data's columns do not fit the rule, or its engine cannot test
/// it.
[[nodiscard]] std::optional<RuleSql> sql_of_rule(Dataset& data, const LearntRule& rule, const std::string& in_period);

}  // namespace tidemark
