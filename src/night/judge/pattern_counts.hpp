#pragma once

#include <map>

#include "night/judge/check_context.hpp"

namespace tidemark {

/// A few results of a pattern in words, by their segment.
using SegmentExamples = std::map<Names, Names>;

/// The value of a pattern check.
struct PatternCount {
  Measured measured{};
  SegmentExamples examples{};
  PatternCursor cursor{};  ///< For the next run over stored points.
  bool has_news = false;
};

/// Counts in a dataset's rows. With a slicing, each result belongs to the period in which it was decided.
/// Throws Error.
[[nodiscard]] PatternCount count_in_rows(Dataset& data, const Check& check, const MeasureOptions& options);

/// A check's findings in this run, which the store does not have yet.
struct Unsaved {
  const Check* check;
  const Timeline* timeline;
};

/// Counts what has been decided in stored points since the check's previous run. Throws CheckError.
[[nodiscard]] PatternCount count_in_history(const CheckContext& context, Engine& engine, const CursorId& id,
                                            std::span<const Unsaved> unsaved);

}  // namespace tidemark
