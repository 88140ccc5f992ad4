#pragma once

#include <unordered_map>

#include "base/value.hpp"
#include "logic/watch/row_sample.hpp"

namespace tidemark {

/// One group's sample while it is being read.
class GroupSample {
 public:
  explicit GroupSample(std::size_t columns) : cells{std::vector<SampledColumn>(columns)}, counts(columns) {}

  /// A hash of the row, and then its cells.
  void add_row(ValueRow row);
  /// A column's place from 1, a value and its count.
  void add_count(ValueRow row);
  /// Fills in what the rows tell as wholes.
  void count_rows(TableProfile& table) const;
  [[nodiscard]] std::vector<std::uint32_t> row_marks() const;

  RowSample cells;                 ///< Where rows are read.
  std::vector<CellCounts> counts;  ///< Where a server counts.

 private:
  std::unordered_map<std::int64_t, std::int64_t> rows_;  // By their hashes.
  std::string text_;
};

}  // namespace tidemark
