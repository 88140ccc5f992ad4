#pragma once

#include <span>
#include <string>

#include "judge/checking.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// For a check that has no history at all: names a stored series that differs from its own in one tag, or in its filter
/// or options. Empty if there is none. `all_series` is every stored one.
[[nodiscard]] std::string near_twin(const CheckContext& context, std::span<const Series> all_series);

/// The `tidemark mark` command that accepts the failure. Empty if none does.
[[nodiscard]] std::string accepting_command(const CheckContext& context, const Tags& tags, const Finding& finding,
                                            const VerifyOptions& options);

/// Names the segments that account for most of a total's move. Empty unless some of them failed too.
[[nodiscard]] std::string blame_segments(const Finding& total, const Check& segmented,
                                         std::span<const Timeline> segments);

}  // namespace tidemark
