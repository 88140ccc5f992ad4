#pragma once

#include <map>
#include <set>
#include <span>

#include "logic/watch/comparison.hpp"
#include "night/judge/check_context.hpp"

namespace tidemark {

/// What a watch made of one column on one night.
struct ColumnVerdict {
  Status status = Status::pass;
  Names messages{};
  std::vector<Compared> compared{};
};

struct ColumnReport {
  std::string name{};                           ///< Empty for the rows.
  std::map<Timestamp, ColumnVerdict> nights{};  ///< Those on which it was out, and the newest.
  Timestamp first{};                            ///< On which the table had it.
};

/// A watch, column by column and night by night.
struct WatchReport {
  CheckId check{};
  std::string name{};
  SeriesKey series{};  ///< Its own.
  std::string owner{};
  bool shows_cells = true;
  std::map<Timestamp, Status> nights{};  ///< For the columns that were not out: pass, learning or error.
  std::vector<ColumnReport> columns{};   ///< The rows, and then the table's order.
  std::set<Timestamp> verified{};        ///< The nights that had a run, and not only a backfill.
};

/// One with only its heading filled in.
[[nodiscard]] WatchReport watch_heading(const Suite& suite, const Check& check);

/// Fills in the newest nights of the range, by the stored verdicts.
[[nodiscard]] WatchReport with_stored_nights(WatchReport heading, const Ledger& ledger, TimeRange range);
/// Likewise by a replay, with a timeline for each signal that was out.
[[nodiscard]] WatchReport with_replayed_nights(WatchReport heading, const Ledger& ledger, TimeRange range,
                                               std::span<const Timeline> signals);

}  // namespace tidemark
