#include "front/app/history.hpp"
#include "history/open/open_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

namespace tidemark {
namespace {

/// The repository, open for one query.
struct OpenQuery {
  OpenQuery(const HistoryOptions& options, Timestamp now)
      : context{options.where, now},
        query{parse_metrics(options.metrics), context.tags, context.range(options.range), options.last.value_or(k_all)},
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

Stored<SeriesHistory> stored_history(const HistoryOptions& options, Timestamp now) {
  const OpenQuery open{options, now};
  SeriesHistory history = read_history(open.ledger, open.query);
  Names notices = open.notice_if(history.entries.empty(), "points");
  return {std::move(history), open.context.zone, std::move(notices)};
}

Stored<std::vector<ListedEvent>> stored_events(const HistoryOptions& options, Timestamp now) {
  const OpenQuery open{options, now};
  std::vector<ListedEvent> events = list_events(open.ledger, open.query);
  Names notices = open.notice_if(events.empty(), "events");
  return {std::move(events), open.context.zone, std::move(notices)};
}

}  // namespace tidemark
