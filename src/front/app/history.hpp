#pragma once

#include <optional>

#include "front/app/context.hpp"
#include "history/ledger/events.hpp"
#include "history/ledger/history.hpp"

namespace tidemark {

/// For the commands that show what is stored.
struct HistoryOptions {
  Names metrics{};
  std::optional<std::size_t> last{};
  RangeOptions range{};
  RepositoryOptions where{};
};

template <class Rows>
struct Stored {
  Rows rows;
  Zone zone;
  Names notices{};
};

[[nodiscard]] Stored<SeriesHistory> stored_history(const HistoryOptions& options, Timestamp now);
[[nodiscard]] Stored<std::vector<ListedEvent>> stored_events(const HistoryOptions& options, Timestamp now);

}  // namespace tidemark
