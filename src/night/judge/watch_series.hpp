#pragma once

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"
#include "logic/watch/watch.hpp"

namespace tidemark {

// Signals as series, and back. That is how marks, alarms, `history` and the report come to work on a watch.

[[nodiscard]] Metric signal_metric(SignalKind kind, const Names& columns);

/// The way back from a stored metric.
struct SignalMetric {
  std::optional<SignalKind> kind{};  ///< Nothing for a metric that is no signal.
  Names columns{};                   ///< Its arguments.

  [[nodiscard]] static SignalMetric parse(const std::string& metric);
  /// That which it is about. Empty for the rows and for keys.
  [[nodiscard]] std::string column() const;
};
/// The tags of a key whose cells must not be stored.
[[nodiscard]] Tags hidden_key_tags(const Names& key, TextId id, const DigestKey& digest_key);
[[nodiscard]] bool is_hidden_key(std::string_view tag);
/// The key that the tags name, whether it is hidden or not.
[[nodiscard]] TextId key_of(const Tags& tags, const Names& key, const DigestKey& digest_key);
/// Where its cells must not be stored, a key's tags have its id in place of its value.
[[nodiscard]] Tags signal_tags(const Suite& suite, const WatchRule& rule, const Signal& signal, bool shows_cells);

/// The stored series whose tags a signal of the watch could have.
[[nodiscard]] std::vector<Series> watched_series(const Ledger& ledger, const Suite& suite, const WatchRule& rule);
/// A mark on the watch's own series counts for all. One on any metric of a column counts for that column's signals.
[[nodiscard]] WatchMarks watch_marks(const Ledger& ledger, const Suite& suite, const Check& check);

}  // namespace tidemark
