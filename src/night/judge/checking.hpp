#pragma once

#include <functional>
#include <set>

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
  Names lost_columns{};             ///< In lower case. The same holds for their other faults.
  bool is_idle = false;             ///< Nothing came, as is usual on such a day. No fault goes on or ends.
  std::set<std::string> settled{};  ///< Of a watch: the columns, or none for the rows, whose shifts have become normal.
  std::vector<Timeline> signals{};  ///< Of a watch's replay: one for each signal and night on which it was out.

  /// Whether it could have found a fault in these columns, or with none in the rows.
  [[nodiscard]] bool has_judged(const Names& columns) const;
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
