#include "app/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

namespace tidemark {
namespace {

/// The repository, open for one query.
struct OpenQuery {
  OpenQuery(const HistoryOptions& options, Timestamp now, std::size_t last_by_default = k_all)
      : context{options.where, now},
        query{parse_metrics(options.metrics), context.tags, context.range(options.range),
              options.last.value_or(last_by_default)},
        store{open_store(context.repository, Access::read)} {}

  [[nodiscard]] Names notice_if(bool is_empty, const char* rows) const {
    return is_empty ? Names{fmt::format("no {} match: {}", rows, what_there_is(*store, query))} : Names{};
  }

  Context context;
  HistoryQuery query;
  std::unique_ptr<Store> store;
  Transaction reading{*store, Access::read};
  Ledger ledger{*store};
};

}  // namespace

Stored<History> stored_history(const HistoryOptions& options, Timestamp now) {
  const OpenQuery open{options, now};
  History history = read_history(open.ledger, open.query);
  Names notices = open.notice_if(history.entries.empty(), "points");
  return {std::move(history), open.context.zone, std::move(notices)};
}

Stored<std::vector<ListedEvent>> stored_events(const HistoryOptions& options, Timestamp now) {
  const OpenQuery open{options, now};
  std::vector<ListedEvent> events = list_events(open.ledger, open.query);
  Names notices = open.notice_if(events.empty(), "events");
  return {std::move(events), open.context.zone, std::move(notices)};
}

Stored<std::vector<SeriesReport>> stored_charts(const HistoryOptions& options, Timestamp now) {
  const OpenQuery open{options, now, options.range.from.empty() ? k_reported_points : k_all};
  const Context& context = open.context;
  std::vector<SeriesReport> reports = stored_reports(open.ledger, open.query);
  Names notices = open.notice_if(reports.empty(), "points");
  std::optional<Timestamp> newest;
  for (const SeriesReport& report : reports) newest = std::max(newest, report.headline);
  // One period for the lag, one that is running, and one to spare.
  if (newest && context.every && options.range.to.empty() && context.zone.add(*newest, *context.every, 3) < now)
    notices.push_back("nothing has been judged since " + context.zone.brief(*newest));
  return {std::move(reports), context.zone, std::move(notices)};
}

}  // namespace tidemark
