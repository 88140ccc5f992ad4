#pragma once

#include <span>

#include "logic/watch/row_sample.hpp"

namespace tidemark {

/// Those of a rule, in its order.
using RuleColumns = std::span<const SampledColumn* const>;

/// Whether they are of the kinds that such a rule is about.
[[nodiscard]] bool fits(RuleForm form, std::span<const Kind> kinds);

/// Holds the sample to the rule, and fills in all but the tally's nights.
[[nodiscard]] RuleTally test_rule(LearntRule rule, RuleColumns columns, const RowSample& sample);

/// For a rule that is of text.
[[nodiscard]] bool text_breaks(const LearntRule& rule, std::string_view text);

/// With A for each letter and 9 for each digit. Empty for text that is not ASCII.
[[nodiscard]] std::string exact_shape_of(std::string_view text);
[[nodiscard]] double part_of_time(TimePart part, double millis, const Zone& zone);

/// Another row of the sample, far from this one, since neighbours are alike.
[[nodiscard]] inline std::size_t stranger_to(std::size_t row, std::size_t rows) { return (row + rows * 5 / 8) % rows; }

}  // namespace tidemark
