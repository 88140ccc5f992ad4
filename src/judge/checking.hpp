#pragma once

#include <functional>
#include <string>
#include <vector>

#include "judge/check_context.hpp"

namespace tidemark {

/// What one of a check's tests was given, and how far it got.
struct Judged {
  const Leaf* leaf;
  std::string cursor_name;
  SeriesInput input;
  Progress progress;
};

struct CheckOutcome {
  std::vector<Timeline> timelines;  ///< One for each series. There is always one: having no series is an error.
  std::vector<Judged> judged;
};

/// Finds the inputs of a test that is not a join. It may throw CheckError.
using InputSource = std::function<std::vector<SeriesInput>(const Leaf& leaf, const std::string& cursor_name)>;

/// Judges all of a check's tests, joins them, and applies its level and the suite's limit on learning.
[[nodiscard]] CheckOutcome judge_check(const CheckContext& context, const InputSource& inputs);

/// A test could not be evaluated. Unlike other errors, it ends only that test's check.
struct CheckError : Error {
  explicit CheckError(const Error& cause) : Error{cause} {}
};

}  // namespace tidemark
