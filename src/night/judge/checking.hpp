#pragma once

#include <functional>

#include "night/judge/check_context.hpp"

namespace tidemark {

/// A cursor that a check leaves on a series for its next run.
struct SeriesCursor {
  const Metric* metric;
  Tags tags;
  Cursor cursor;
};

struct CheckOutcome {
  std::vector<Timeline> timelines{};  ///< One for each series. There is always one: having no series is an error.
  std::vector<SeriesCursor> cursors{};
  bool evaluated = true;            ///< If not, its one timeline has the error.
  bool saw_columns = true;          ///< A watch on a night without rows has not, so their faults neither go on nor end.
  std::vector<Timeline> signals{};  ///< Of a watch's replay: one for each signal and night on which it was out.
};

/// Finds what a leaf is to judge. It may throw CheckError.
using InputSource = std::function<std::vector<SeriesInput>(const Leaf& leaf, const CursorId& cursor)>;

/// Judges all of a check's leaves, and joins them. A watch has judging of its own.
[[nodiscard]] CheckOutcome judge_check(const CheckContext& context, const InputSource& inputs);
/// The last step of judging: the suite's limit on learning, and the check's level and examples.
void apply_suite_keys(const CheckContext& context, std::vector<Timeline>& timelines);
/// That of a check which could not be judged at all.
[[nodiscard]] CheckOutcome failed_outcome(const Suite& suite, Timestamp time, Reason reason, const Error& problem);

/// A leaf could not be evaluated. Unlike other errors, it ends only that leaf's check.
struct CheckError : Error {
  explicit CheckError(const Error& cause) : Error{cause} {}
};

}  // namespace tidemark
