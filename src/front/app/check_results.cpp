#include "front/app/check_results.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "front/app/next_steps.hpp"
#include "logic/model/status.hpp"
#include "night/run/explain.hpp"
#include "night/run/failures.hpp"
#include "night/run/near_twins.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_recent_values = 24;

std::vector<double> recent_values(const CheckContext& context, const Timeline& timeline, const Finding& finding) {
  // A drift's value is a distance, which is not what its series stores.
  if (std::isnan(finding.value) || context.check.has<DriftTest>()) return {};
  const std::optional<SeriesId> id = context.rows().series_id(metric_of(context.check, timeline), timeline.tags);
  if (!id) return {};
  const std::vector<Point> earlier =
      timeline.signal && !timeline.signal->trace.empty()
          ? timeline.signal->trace
          : finite_points(context.rows().points(*id, before(finding.time), k_recent_values - 1));
  std::vector<double> values;
  for (const Point& point : std::span{earlier}.last(std::min(earlier.size(), k_recent_values - 1)))
    values.push_back(point.value);
  values.push_back(finding.value);
  return values;
}

CheckResult result_of(const CheckContext& context, const Timeline& timeline, const VerifyOptions& options) {
  const Finding& worst = timeline.worst();
  return {.suite = context.suite.name,
          .name = name_of(context.check, timeline),
          .series = {metric_of(context.check, timeline).text(), timeline.tags},
          .time = worst.time,
          .status = worst.status,
          .value = worst.value,
          .lower = worst.lower,
          .upper = worst.upper,
          .history_points = worst.history_points,
          .message = worst.message.text(),
          .next_step = step_for(context.suite, context.check, timeline, options).text(),
          .broken_rows = worst.broken_rows,
          .recent_values = recent_values(context, timeline, worst),
          .local_time = context.suite.zone.brief(worst.time),
          .where = {context.suite.file, context.check.condition.where().line}};
}

bool has_no_history(const CheckFindings& findings) {
  return std::ranges::all_of(findings.outcome.timelines, [](const Timeline& timeline) {
    return timeline.findings.back().status == Status::learning && timeline.findings.back().history_points == 0;
  });
}

}  // namespace

std::vector<SeriesResult> results_of(const Run& run, const Ledger& ledger, const VerifyOptions& options,
                                     bool with_reports) {
  std::vector<SeriesResult> results;
  std::optional<NearTwins> twins;
  for (const CheckFindings& findings : run.checks) {
    const CheckContext context{ledger, *run.suite, *findings.check, run.time};
    std::string twin;
    // Each of many tables has the others for near twins.
    if (run.suite->source && run.suite->table.empty() && has_no_history(findings)) {
      if (!twins) twins.emplace(*run.suite, ledger.rows().find_series(nullptr, {}));
      twin = twins->name_one(context);
    }
    for (const Timeline& timeline : findings.outcome.timelines) {
      SeriesResult& one = results.emplace_back(SeriesResult{&findings, {result_of(context, timeline, options)}});
      one.failure = failure_id(context.check, timeline, one.result.status);
      one.result.labels = context.check.labels;
      one.result.nature = timeline.worst().nature;
      one.result.is_quiet = run.is_quiet();
      if (findings.reported.contains(timeline.tags)) one.result.metrics = findings.reported.at(timeline.tags);
      if (!twin.empty()) one.result.message += "; " + twin;
      if (!with_reports) continue;
      one.report = report_of(context, timeline, one.result.time);
      one.report->nights.at(one.result.time).message = one.result.message;
    }
  }
  return results;
}

}  // namespace tidemark
