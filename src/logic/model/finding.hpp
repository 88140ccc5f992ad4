#pragma once

#include <cstdint>
#include <optional>

#include "base/message.hpp"
#include "base/text.hpp"
#include "logic/model/alarm.hpp"
#include "logic/model/bounds.hpp"
#include "logic/model/nature.hpp"
#include "logic/model/reason.hpp"

namespace tidemark {

/// What a test says of a series at one time.
struct Finding {
  Timestamp time{};
  Status status = Status::pass;  ///< A test's failure is `fail`. The check's level is applied last.
  Reason reason = Reason::within;
  double value = k_no_value;
  double lower = -k_infinity;
  double upper = k_infinity;
  double expected = k_no_value;
  std::optional<double> score{};     ///< -log10 of the chance of so large a deviation, where that is known.
  std::optional<Timestamp> began{};  ///< Where it is about a shift: the time of the first point on the new level.
  std::size_t history_points = 0;
  std::size_t broken_rows = 0;
  Message message{};
  Names columns{};  ///< Those at fault, where the metric does not say.
  Restraint restraint{};
  std::optional<Nature> nature{};  ///< Of what a watch found.
  std::uint32_t subject = 0;       ///< A digest of the value that it is about, such as a new category. 0 for none.
  bool has_settled = false;        ///< It passes, at a level that has become the new normal.
  bool by_history = false;         ///< Only history made it fail, so that a new baseline would accept it.
  bool was_judged = false;         ///< An earlier run has judged the same point.
  bool context_only = false;       ///< An earlier run has reported it.
};

/// Puts what one more test says into a finding. The worse status decides, and only those tests speak that have it.
void combine(Finding& finding, Finding part);

[[nodiscard]] Finding still_learning(std::size_t have, std::size_t need);
/// Makes it a failure, for the side of its bounds on which `value` lies.
void fail_by_bounds(Finding& finding, double value);

}  // namespace tidemark
