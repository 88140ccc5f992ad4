#pragma once

#include <set>

#include "history/ledger/ledger.hpp"
#include "night/rollup/compiler.hpp"

namespace tidemark {

/// Records one period's numeric fields as metrics, tagged by the dataset's name and the group's keys. The points
/// replace those that the period had.
class Recording {
 public:
  /// With `one_per_group`, a point's time is a key's or the period's start; without, the row's first timestamp.
  Recording(Store& store, const RollupSpec& spec, const RollupQuery& query, bool one_per_group, Period period,
            const Tags& tags);

  void add(const RowView& row);
  /// With `redo`, the points that the period had and has no longer go too.
  void commit(bool redo);

  [[nodiscard]] std::size_t points() const { return points_; }
  /// Rows that took the place of another, for having its tags and time.
  [[nodiscard]] std::size_t collisions() const { return rows_ - seen_.size(); }

 private:
  Store& store_;
  Period period_;
  Tags tags_;
  std::vector<std::pair<std::size_t, Metric>> metrics_;  // Each by its column, as are the keys.
  std::vector<std::pair<std::size_t, std::string>> keys_;
  std::optional<std::size_t> time_column_;
  std::vector<std::map<Tags, std::map<Timestamp, double>>> values_;  // For each metric.
  std::set<std::pair<Tags, Timestamp>> seen_;
  std::size_t rows_ = 0;
  std::size_t points_ = 0;
};

}  // namespace tidemark
