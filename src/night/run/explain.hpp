#pragma once

#include <optional>

#include "night/judge/check_context.hpp"

namespace tidemark {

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
