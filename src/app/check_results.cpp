#include "app/check_results.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "app/mark.hpp"
#include "core/status.hpp"
#include "run/explain.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_recent_values = 24;
constexpr std::size_t k_results_with_examples = 10;

/// The command that accepts the failure. Empty if none does.
std::string next_step(const CheckContext& context, const Timeline& timeline, const Finding& finding,
                      const VerifyOptions& given) {
  const Suite& suite = context.suite;
  const std::optional<Remedy> remedy = remedy_for(suite, context.check, timeline, finding);
  if (!remedy) return {};
  MarkOptions options{.mark = remedy->mark,
                      .where = {given.repository, suite.file, given.timezone, timeline.tags},
                      .exact = remedy->exact};
  std::erase_if(options.where.tags,
                [&](const auto& tag) { return suite.tags.contains(tag.first) && !given.tags.contains(tag.first); });
  if (remedy->metric) options.metrics = {remedy->metric->text()};
  if (remedy->at) {
    const bool is_day = suite.every && suite.zone.period_start(*remedy->at, {.days = 1}) == *remedy->at;
    options.at = is_day ? suite.zone.brief(*remedy->at) : iso_time(*remedy->at);
  }
  const char* lead = remedy->mark == MarkKind::retire ? "if it is gone for good: " : "if this is the new normal: ";
  return lead + command_line(options);
}

std::vector<double> recent_values(const CheckContext& context, const Timeline& timeline, const Finding& finding) {
  // A drift's value is a distance, which is not what its series stores.
  if (std::isnan(finding.value) || context.check.has<DriftTest>()) return {};
  const std::optional<SeriesId> id = context.rows().series_id(metric_of(context.check, timeline), timeline.tags);
  if (!id) return {};
  std::vector<double> values;
  for (const Point& point : finite_points(context.rows().points(*id, before(finding.time), k_recent_values - 1)))
    values.push_back(point.value);
  values.push_back(finding.value);
  return values;
}

CheckResult result_of(const CheckContext& context, const Timeline& timeline, const VerifyOptions& options) {
  const Finding& worst = timeline.worst();
  return {.suite = context.suite.name,
          .name = timeline.metric ? context.check.name + ": " + timeline.metric->text() : context.check.name,
          .series = {metric_of(context.check, timeline).text(), timeline.tags},
          .time = worst.time,
          .status = worst.status,
          .value = worst.value,
          .lower = worst.lower,
          .upper = worst.upper,
          .history_points = worst.history_points,
          .message = worst.message.text(),
          .next_step = next_step(context, timeline, worst, options),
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

Names segment_of(const Check& check, const Tags& tags) {
  Names segment;
  for (const std::string& column : check.by) segment.push_back(tags.contains(column) ? tags.at(column) : "");
  return segment;
}

Names examples_of(const SeriesResult& one, SuiteMeasurer& measurer) {
  const Check& check = *one.findings->check;
  const Names segment = segment_of(check, one.result.series.tags);
  if (check.pattern() == nullptr) return measurer.examples(check, segment);
  const auto matches = one.findings->matches.find(segment);
  return matches != one.findings->matches.end() ? matches->second : Names{};
}

}  // namespace

std::vector<SeriesResult> results_of(const Run& run, const Ledger& ledger, const VerifyOptions& options,
                                     bool with_reports) {
  std::vector<SeriesResult> results;
  std::optional<std::vector<Series>> all_series;
  for (const CheckFindings& findings : run.checks) {
    const CheckContext context{ledger, *run.suite, *findings.check, run.time};
    std::string twin;
    if (run.suite->source && has_no_history(findings)) {
      if (!all_series) all_series = ledger.rows().find_series(nullptr, {});
      twin = near_twin(context, *all_series);
    }
    for (const Timeline& timeline : findings.outcome.timelines) {
      SeriesResult& one = results.emplace_back(SeriesResult{&findings, result_of(context, timeline, options)});
      if (!twin.empty()) one.result.message += "; " + twin;
      if (!with_reports) continue;
      one.report = report_of(context, timeline, one.result.time);
      one.report->nights.at(one.result.time).message = one.result.message;
      if (!one.result.next_step.empty()) one.report->details = {one.result.next_step};
    }
  }
  return results;
}

void add_examples(std::vector<SeriesResult>& results, SuiteMeasurer& measurer, Names& notices) {
  std::size_t searched = 0;
  for (SeriesResult& one : results) {
    const bool has_rows = one.result.broken_rows > 0 || one.findings->check->pattern() != nullptr;
    if (!is_failure(one.result.status) || !has_rows || ++searched > k_results_with_examples) continue;
    try {
      one.result.examples = examples_of(one, measurer);
    } catch (const Error&) {
      // Without the engine's words, which may quote a cell.
      notices.push_back(one.result.name + ": found no examples, since the query for them failed");
    }
    if (one.report)
      one.report->details.insert(one.report->details.begin(), one.result.examples.begin(), one.result.examples.end());
  }
}

}  // namespace tidemark
