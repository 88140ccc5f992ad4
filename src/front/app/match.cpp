#include "front/app/match.hpp"

#include <memory>

#include "config/suite/pattern_parser.hpp"
#include "history/open/open_store.hpp"
#include "night/judge/point_events.hpp"

namespace tidemark {
namespace {

Pattern pattern_of(const MatchOptions& options) {
  Pattern pattern = load_pattern(options.pattern);
  if (!options.key.empty()) pattern.key = options.key;
  if (!options.time_column.empty()) pattern.time_column = options.time_column;
  if (options.events.empty()) return pattern;
  if (pattern.time_column.empty())
    throw UsageError{{options.pattern}, "match needs the column that dates each event", "add --time-column COLUMN"};
  const char* stray = !options.metrics.empty()            ? "--metric"
                      : !options.where.tags.empty()       ? "--tag"
                      : !options.where.repository.empty() ? "--repo"
                                                          : nullptr;
  if (stray != nullptr)
    throw UsageError{{stray}, "it picks stored points, and EVENTS are given", "filter those with the pattern's where"};
  return pattern;
}

SeriesHistory points_to_match(const MatchOptions& options, const Context& context) {
  const auto store = open_store(context.repository, Access::read);
  const Transaction reading{*store, Access::read};
  const HistoryQuery query{parse_metrics(options.metrics), context.tags};
  SeriesHistory history = read_history(Ledger{*store}, query);
  if (history.entries.empty())
    throw Error{{context.repository.shown()}, "no points match", what_there_is(*store, query)};
  return history;
}

}  // namespace

Matches match(const MatchOptions& options, Timestamp now) {
  const Context context{options.where, now};
  Pattern pattern = pattern_of(options);
  ListingOptions wanted{context.range(options.range), options.timeouts};
  if (options.most) wanted.most = *options.most;
  Engine engine{options.reading.engine(), context.zone};
  check_conditions(pattern, engine);
  std::unique_ptr<Dataset> data;
  if (options.events.empty()) {
    const SeriesHistory history = points_to_match(options, context);
    data = point_events(engine, history, context.repository.shown());
    pattern = over_points(pattern, history);
  } else {
    data = std::make_unique<Dataset>(engine, pulled(options.reading.source(options.events)));
  }
  Matches matches{pattern, list_matches(*data, pattern, wanted), context.zone, data->notices()};
  if (options.timeouts && !pattern.within)
    matches.notices.emplace_back("the pattern has no 'within', so nothing times out");
  if (matches.listing.events == 0) matches.notices.emplace_back("there are no events to match");
  return matches;
}

}  // namespace tidemark
