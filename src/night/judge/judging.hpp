#pragma once

#include "night/judge/check_context.hpp"

namespace tidemark {

/// Holds each of the input's candidates against the leaf's tests.
[[nodiscard]] Timeline judge_series(const CheckContext& context, const Leaf& leaf, const SeriesInput& input);

/// Names the run in which a shift began by its labels. Empty without any.
[[nodiscard]] std::string describe_run(const Tags& labels);

}  // namespace tidemark
