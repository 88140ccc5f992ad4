#include "front/app/backtest.hpp"

#include <algorithm>

#include "front/app/request.hpp"
#include "night/judge/series_inputs.hpp"
#include "night/judge/watching.hpp"
#include "night/run/adoption.hpp"
#include "night/run/check_forms.hpp"
#include "night/run/loading.hpp"

namespace tidemark {
namespace {

/// Returns whether any check could be evaluated.
bool replay_suite(SuiteMeasurer& measurer, Ledger& ledger, TimeRange range, Timestamp end, bool with_reports,
                  Backtest& result) {
  const Suite& suite = measurer.suite();
  measurer.expand_wildcards(stored_matches(suite, ledger));
  adopt_history(measurer.suite(), end, ledger);
  bool any_evaluated = false;
  for (const Check* check : measurer.selection().checks) {
    const CheckContext context{ledger, suite, *check, {end, end, end}};
    CheckOutcome outcome = form_of(*check).replay(context, range);
    if (auto grid = with_reports ? form_of(*check).grid(context, range, &outcome) : std::nullopt)
      result.overview.watches.push_back(std::move(*grid));
    for (Timeline& timeline : outcome.timelines) {
      any_evaluated = any_evaluated || timeline.findings.back().status != Status::error;
      if (with_reports) result.overview.reports.push_back(replayed_report(context, timeline));
      result.replays.push_back({suite.name, check->name, check->metric().text(), std::move(timeline)});
    }
  }
  return any_evaluated;
}

}  // namespace

Backtest backtest(const std::string& path, const BacktestOptions& options, Timestamp now) {
  Histories histories;
  const auto measurers = load_suites({path}, request_of(options.run), {.tables = TablesOf::history}, histories);
  const Suite& suite = measurers.at(0)->suite();
  const TimeRange range = parse_range(options.range, suite.zone, now);
  History& history = histories.at(choose_repository(options.run.repository, &suite));
  const auto store = history.scratch_copy();
  const Transaction never_committed{*store, Access::write};
  Ledger ledger{*store, history.address()};
  Backtest result{
      .suite = suite.name, .overview = {.zone = suite.zone, .every = suite.every}, .notices = measurers[0]->notices()};
  bool any_evaluated = false;
  for (const auto& measurer : measurers) {
    if (replay_suite(*measurer, ledger, range, std::min(range.to, now), options.with_reports, result))
      any_evaluated = true;
  }
  if (!any_evaluated) {
    throw Error{{suite.file},
                "none of its checks has history in that range",
                "tidemark backfill or tidemark record gives it some"};
  }
  return result;
}

}  // namespace tidemark
