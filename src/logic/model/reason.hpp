#pragma once

#include <string_view>

namespace tidemark {

/// Why a finding has its status. Logic reads this, and never the message.
enum class Reason {
  within,            ///< It passed.
  above,             ///< The value is over its upper bound.
  below,             ///< Or under its lower one.
  unexpected,        ///< It failed in another way, such as by an exact repeat.
  no_value,          ///< The metric has none, as a mean has none without rows.
  overdue,           ///< No new point has come.
  unpaired,          ///< A part of a join has no such series.
  learning,          ///< There is too little history.
  learning_expired,  ///< There still is, after the suite's max_learning.
  rule_holds,        ///< A judge rule or a window describes what happened.
  schema_changed,
  drifted,
  not_evaluated,  ///< The check met an error of its own.
  unreadable,     ///< The suite's source could not be read.
};

/// Whether there was nothing to judge, which no join may outvote.
[[nodiscard]] constexpr bool is_absence(Reason reason) {
  return reason == Reason::no_value || reason == Reason::overdue || reason == Reason::unpaired;
}

/// The names are part of the stored format.
[[nodiscard]] std::string_view reason_name(Reason reason);
/// Throws Error.
[[nodiscard]] Reason parse_reason(std::string_view name);

}  // namespace tidemark
