#pragma once

#include <vector>

#include "history/ledger/ledger.hpp"

namespace tidemark {

/// What strategies and rules can judge: no structures, and none of the NaNs that Deequ stores.
[[nodiscard]] std::vector<Point> finite_points(const std::vector<StoredPoint>& points);

/// The newest event of each alarm on the series that has not ended.
[[nodiscard]] std::vector<AlarmEvent> open_alarms(const Ledger& ledger, SeriesId series);

/// Those of the runs that wrote to a series with these tags at this time.
[[nodiscard]] Tags labels_at(const Ledger& ledger, const Tags& tags, Timestamp time);

struct HistoryQuery {
  std::vector<Metric> metrics{};  ///< Empty for all.
  Tags tags{};
  TimeRange range{};
  std::size_t last = k_all;  ///< Of each series.
  bool exact = false;        ///< Leaves out series that have further tags.
};

/// The series of metrics that the query matches, whether or not they have points in its range.
[[nodiscard]] std::vector<Series> matching_series(StoreReader& store, const HistoryQuery& query);

/// All that is known of one series at one time.
struct HistoryEntry {
  std::size_t series = 0;  ///< An index into SeriesHistory::series.
  StoredPoint point{};     ///< Without a value, where there is only a verdict or a mark.
  std::vector<StoredVerdict> verdicts{};
  Names marks{};
  Tags labels{};

  /// Null if there is none.
  [[nodiscard]] const StoredVerdict* worst_verdict() const;
};

/// Within the query's range and count, and without their time, series and labels filled in.
[[nodiscard]] std::map<Timestamp, HistoryEntry> entries_of(const Ledger& ledger, SeriesId series,
                                                           const HistoryQuery& query);

struct SeriesHistory {
  std::vector<Series> series;
  std::vector<HistoryEntry> entries;  ///< Oldest first.
};

[[nodiscard]] SeriesHistory read_history(const Ledger& ledger, const HistoryQuery& query);

}  // namespace tidemark
