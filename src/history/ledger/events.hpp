#pragma once

#include "history/ledger/history.hpp"

namespace tidemark {

/// One thing that happened to an alarm, with all that tells whose it is.
struct ListedEvent {
  Timestamp time{};
  std::string suite{};
  SeriesKey series{};
  Announcement said{};
};

/// As webhooks and `history --events` have it.
[[nodiscard]] Node event_node(const ListedEvent& event);

/// Oldest first.
[[nodiscard]] std::vector<ListedEvent> list_events(const Ledger& ledger, const HistoryQuery& query);

}  // namespace tidemark
