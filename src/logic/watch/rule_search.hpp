#pragma once

#include "logic/watch/rule_test.hpp"

namespace tidemark {

/// A rule that a quick look at the sample suggests. It has no bounds or values yet.
struct RuleCandidate {
  RuleForm form;
  std::vector<const SampledColumn*> columns;
  double parameter = 0;
  std::string shape{};
};

/// A column is tried with so many of its kind that stand nearest, which keeps the search linear in columns.
constexpr std::size_t k_neighbours = 24;

/// Of two that have the same form and columns, the stricter comes first.
[[nodiscard]] std::vector<RuleCandidate> candidates_of_column(const SampledColumn& column);
[[nodiscard]] std::vector<RuleCandidate> candidates_between_columns(const RowSample& sample);

}  // namespace tidemark
