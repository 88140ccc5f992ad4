#include "night/judge/check_context.hpp"

#include <algorithm>

#include "base/written_time.hpp"

namespace tidemark {

RunTime run_time(const Suite& suite, const std::string& at, Timestamp now) {
  const Zone& zone = suite.zone;
  const TimeRange given = at.empty() ? TimeRange{now, now} : parse_given_time(at, zone, now, {"--at"});
  const Timestamp clock = given.from;
  Timestamp time = at.empty() && suite.lag ? zone.add(now, *suite.lag, -1) : clock;
  if (at.empty() && suite.folder) time = std::min(suite.folder->newest, now);
  if (!suite.every) return {time, clock, time, std::min(now, at.empty() ? time : given.to), !at.empty()};
  const Timestamp running = zone.period_start(now, *suite.every);
  if (at.empty() && suite.awaits_whole_periods()) time = std::min(time, running - k_instant);
  const Timestamp period_end = zone.next_period(time, *suite.every) - k_instant;
  return {zone.period_start(time, *suite.every), clock, std::min(clock, period_end), std::min(now, period_end),
          !at.empty()};
}

StoredVerdict verdict_of(const Check& check, const Finding& finding) {
  return {.time = finding.time,
          .check = check.id,
          .check_name = check.name,
          .status = finding.status,
          .reason = finding.reason,
          .value = finding.value,
          .expected = finding.expected,
          .lower = finding.lower,
          .upper = finding.upper,
          .score = finding.score,
          .message = finding.message.kept()};
}

const Finding& Timeline::worst() const {
  const auto by_status = [](const Finding& a, const Finding& b) { return a.status < b.status; };
  const Finding& found = *std::max_element(findings.rbegin(), findings.rend(), by_status);
  return found.status == Status::learning ? findings.back() : found;
}

MeasureOptions measure_options(const Suite& suite, const RunTime& run) {
  MeasureOptions options{.now = run.clock, .date = run.time, .complete_through = run.covered};
  if (suite.every && !suite.time_column.empty())
    options.slicing = {
        suite.time_column, *suite.every, {run.time, suite.zone.next_period(run.time, *suite.every) - k_instant}};
  return options;
}

}  // namespace tidemark
