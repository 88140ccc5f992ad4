#include "night/run/days_off.hpp"

#include <algorithm>

namespace tidemark {

std::optional<std::string> why_no_file_is_due(const Suite& suite, const Ledger& ledger, Timestamp time) {
  const When when = suite.schedule().when(time);
  if (when.is_holiday) return "no file has come, on a holiday";
  const auto expects_none = [&](const Check& check) {
    return check.watch() != nullptr && WatchMemory{ledger, suite, check}.expects_no_file(time);
  };
  if (std::ranges::none_of(suite.checks, expects_none)) return std::nullopt;
  return std::string{"no file has come, as is usual on a "} + weekday_name(when.weekday);
}

void excuse_missing_values(Run& run) {
  const auto is_idle = [](const CheckFindings& findings) { return findings.outcome.is_idle; };
  if (std::ranges::none_of(run.checks, is_idle)) return;
  const auto lacks_value = [](const Timeline& timeline) { return timeline.findings.back().reason == Reason::no_value; };
  for (CheckFindings& findings : run.checks) {
    if (!std::ranges::all_of(findings.outcome.timelines, lacks_value)) continue;
    findings.outcome.is_idle = true;
    for (Timeline& timeline : findings.outcome.timelines)
      timeline.findings.back() = {.time = run.time.time, .message = "there are no rows to check, and none were due"};
  }
}

void name_quiet_window(Run& run) {
  const QuietWindow* window = run.suite->quiet_at(run.time.time);
  if (window == nullptr) return;
  for (CheckFindings& findings : run.checks) {
    for (Timeline& timeline : findings.outcome.timelines) {
      for (Finding& finding : timeline.findings) {
        if (finding.status >= Status::warn)
          finding.message.add_clause("in a quiet window" + (window->note.empty() ? "" : ": " + window->note));
      }
    }
  }
}

}  // namespace tidemark
