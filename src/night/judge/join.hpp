#pragma once

#include <vector>

#include "night/judge/check_context.hpp"

namespace tidemark {

/// Combines the results of a join's parts. Series are paired where they agree on the tags that both metrics have, and
/// at each time every part counts with its latest finding. A series that finds no partner is an error.
[[nodiscard]] std::vector<Timeline> join_timelines(const Join& join, const std::vector<std::vector<Timeline>>& parts);

}  // namespace tidemark
