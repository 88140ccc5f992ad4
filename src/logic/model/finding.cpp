#include "logic/model/finding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace tidemark {

void combine(Finding& finding, Finding part) {
  finding.lower = std::max(finding.lower, part.lower);
  finding.upper = std::min(finding.upper, part.upper);
  finding.score = std::max(finding.score, part.score);
  finding.history_points = std::max(finding.history_points, part.history_points);
  finding.has_settled = finding.has_settled || part.has_settled;
  if (!std::isnan(part.value)) finding.value = part.value;
  if (!std::isnan(part.expected)) finding.expected = part.expected;
  if (part.status > finding.status || (part.status == finding.status && finding.message.empty())) {
    finding.status = part.status;
    finding.reason = part.reason;
    finding.message = std::move(part.message);
    finding.columns = std::move(part.columns);
    finding.restraint = part.restraint;
    finding.by_history = part.by_history;
    finding.began = part.began;
  } else if (part.status == finding.status && !part.message.empty()) {
    if (is_absence(part.reason)) finding.reason = part.reason;
    finding.message.add_clause(part.message);
    if (finding.restraint.silenced || finding.restraint.max_step == 0) finding.restraint = part.restraint;
    finding.by_history = finding.by_history && part.by_history;
    if (!finding.began) finding.began = part.began;
  }
}

Finding still_learning(std::size_t have, std::size_t need) {
  return {.status = Status::learning,
          .reason = Reason::learning,
          .history_points = have,
          .message = fmt::format("learning: {} of {}", have, counted(need, "earlier point"))};
}

void fail_by_bounds(Finding& finding, double value) {
  finding.status = Status::fail;
  finding.reason = value > finding.upper ? Reason::above : value < finding.lower ? Reason::below : Reason::unexpected;
}

}  // namespace tidemark
