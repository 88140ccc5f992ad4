#pragma once

#include "night/judge/check_context.hpp"

namespace tidemark {

/// Checks the window at every step that the run covers. The timeline's findings, which are about points, are folded
/// into their steps.
void apply_window(const CheckContext& context, const WindowTest& window, const SeriesInput& input, Timeline& timeline);

}  // namespace tidemark
