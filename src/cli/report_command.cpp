#include <fmt/core.h>

#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "core/files.hpp"
#include "report/page.hpp"

namespace tidemark {

Reply run_report(const Arguments& arguments) {
  const Context context{arguments};
  const HistoryQuery query{
      metric_flags(arguments), context.tags, range_flags(arguments, context.zone),
      count_flag(arguments, "--last").value_or(arguments.has("--from") ? k_all : k_reported_points)};
  const auto store = open_store(context.repository, Access::read);
  const Transaction reading{*store, Access::read};
  Page page{.reports = stored_reports(Ledger{*store}, query), .zone = context.zone};
  if (arguments.has("--suite")) page.title = file_stem(arguments.one("--suite"));
  const std::string file = arguments.one("--output");
  Output output = summary_output(
      Node::Map{{"charts", page.reports.size()}},
      fmt::format("the page{} has {}", file.empty() ? "" : " " + file, counted(page.reports.size(), "chart")));
  if (page.reports.empty()) output.notices.push_back("no points match: " + what_there_is(*store, query));
  std::optional<Timestamp> newest;
  for (const SeriesReport& report : page.reports) newest = std::max(newest, report.headline);
  // One period for the lag, one that is running, and one to spare.
  if (newest && context.every && !arguments.has("--to") && context.zone.add(*newest, *context.every, 3) < clock_now())
    output.notices.push_back("nothing has been judged since " + context.zone.brief(*newest) +
                             "; a run whose source is missing stores no verdict");
  output.page = std::make_shared<Page>(std::move(page));
  return {output};
}

}  // namespace tidemark
