#pragma once

#include <optional>
#include <span>

#include "judge/check_context.hpp"

namespace tidemark {

/// For a check that has no history at all: names a stored series that differs from its own in one tag, or in its filter
/// or options. Empty if there is none. `all_series` is every stored one.
[[nodiscard]] std::string near_twin(const CheckContext& context, std::span<const Series> all_series);

/// A mark that accepts a failure.
struct Remedy {
  MarkKind mark = MarkKind::baseline;
  std::optional<Metric> metric{};  ///< Nothing for all the metrics of a segment.
  bool exact = false;              ///< Segments of the series must be spared.
  std::optional<Timestamp> at{};
};

/// Nothing where no mark would help.
[[nodiscard]] std::optional<Remedy> remedy_for(const Suite& suite, const Check& check, const Timeline& timeline,
                                               const Finding& finding);

}  // namespace tidemark
