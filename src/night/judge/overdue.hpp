#pragma once

#include <span>

#include "night/judge/check_context.hpp"

namespace tidemark {

/// The failure of stored points for want of newer ones at the context's run, or none.
[[nodiscard]] std::vector<Finding> overdue_findings(const CheckContext& context, const Leaf& leaf, Timestamp newest,
                                                    bool has_news);

/// The same for each past run that found no new point, under the leaf's present limit. Such runs are known from their
/// verdicts, at `known_runs`, and inferred from the gaps between `points`.
[[nodiscard]] std::vector<Finding> replayed_overdue_findings(const CheckContext& context, const Leaf& leaf,
                                                             std::span<const Candidate> points,
                                                             const std::vector<Timestamp>& known_runs);

}  // namespace tidemark
