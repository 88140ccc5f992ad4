#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "judge/point_events.hpp"
#include "report/match_report.hpp"
#include "run/suite_measurer.hpp"
#include "suite/pattern_parser.hpp"

namespace tidemark {
namespace {

History stored_points(const Arguments& arguments, const Context& context) {
  const auto store = open_store(context.repository, Access::read);
  const Transaction reading{*store, Access::read};
  const HistoryQuery query{metric_flags(arguments), context.tags};
  History history = read_history(Ledger{*store}, query);
  if (history.entries.empty()) throw Error{{context.repository}, "no points match", what_there_is(*store, query)};
  return history;
}

}  // namespace

Reply run_match(const Arguments& arguments) {
  const Context context{arguments};
  const VerifyOptions options = verify_options(arguments);
  const bool has_events = arguments.operands.size() > 1;
  const std::string& path = arguments.operands[0];
  Pattern pattern = load_pattern(path);
  if (arguments.has("--key")) pattern.key = arguments.all("--key");
  if (arguments.has("--time-column")) pattern.time_column = arguments.one("--time-column");
  if (has_events && pattern.time_column.empty())
    throw UsageError{{path}, "match needs the column that dates each event", "add --time-column COLUMN"};
  for (const char* flag : {"--metric", "--tag", "--repo"}) {
    if (has_events && arguments.has(flag))
      throw UsageError{{flag}, "it picks stored points, and EVENTS are given", "filter those with the pattern's where"};
  }
  const bool timeouts = arguments.has("--timeouts");
  ListingOptions wanted{range_flags(arguments, context.zone), timeouts};
  if (!arguments.wants("json") && !arguments.wants("csv")) wanted.most = k_matches_shown;

  Engine engine{engine_options(options), context.zone};
  check_conditions(pattern, engine);
  std::unique_ptr<Dataset> data;
  if (has_events) {
    data = std::make_unique<Dataset>(engine, pulled(source_of(arguments.operands[1], options)));
  } else {
    const History history = stored_points(arguments, context);
    data = point_events(engine, history, context.repository);
    pattern = over_points(pattern, history);
  }
  const Listing listing = list_matches(*data, pattern, wanted);
  Reply reply{match_output(pattern, listing, timeouts, context.zone)};
  if (listing.of(Ending::match).count + listing.of(Ending::timeout).count > 0) reply.code = k_exit_found;
  reply.output.notices = data->notices();
  if (timeouts && !pattern.within)
    reply.output.notices.emplace_back("the pattern has no 'within', so nothing times out");
  if (listing.events == 0) reply.output.notices.emplace_back("there are no events to match");
  return reply;
}

}  // namespace tidemark
