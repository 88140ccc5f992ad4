#include "front/app/mark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/address.hpp"
#include "history/open/open_store.hpp"
#include "history/store/retrying.hpp"

namespace tidemark {

MarkResult mark_points(const MarkOptions& options, Timestamp now) {
  const Context context{options.where, now};
  const HistoryQuery query{.metrics = parse_metrics(options.metrics), .tags = context.tags, .exact = options.exact};
  std::optional<TimeRange> at = context.time(options.at, "--at");
  if (at && context.every) at->from = context.zone.period_start(at->from, *context.every);
  const auto store = open_store(context.repository, Access::read);
  return write_to(*store, [&] {
    Ledger ledger{*store};
    std::vector<Marked> marks =
        options.mark
            ? set_marks(ledger, {.kind = *options.mark, .by = author(options.by), .note = redacted(options.note)},
                        query, at)
            : clear_marks(ledger, query, at.value_or(TimeRange{}));
    if (marks.empty())
      throw Error{{context.repository.shown()},
                  options.mark ? "no points match" : "no marks match",
                  what_there_is(*store, query)};
    return MarkResult{std::move(marks), context.zone};
  });
}

}  // namespace tidemark
