#pragma once

#include "judge/check_context.hpp"

namespace tidemark {

/// Holds each of the input's candidates against the leaf's tests.
[[nodiscard]] Timeline judge_series(const CheckContext& context, const Leaf& leaf, const SeriesInput& input);

}  // namespace tidemark
