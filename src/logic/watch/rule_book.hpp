#pragma once

#include <map>

#include "logic/watch/row_sample.hpp"

namespace tidemark {

/// For each rule that was held to all of a night's rows, by its id: how many broke it.
using ExactCounts = std::map<TextId, double>;

/// A night's book: how it has kept the rules of the night before, and what else holds in its sample. It depends on no
/// verdict, so a backfill learns what the nightly runs would have. `rows` are all of the night's.
[[nodiscard]] RuleBook next_rule_book(const RuleBook& before, const RowSample& sample, const ExactCounts& exact,
                                      double rows);

}  // namespace tidemark
