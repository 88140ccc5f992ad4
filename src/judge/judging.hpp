#pragma once

#include "judge/check_context.hpp"

namespace tidemark {

/// Holds each of the input's candidates against a test that is not a join.
[[nodiscard]] Timeline judge_series(const CheckContext& context, const Test& test, const SeriesInput& input);

}  // namespace tidemark
