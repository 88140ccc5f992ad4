#pragma once

#include <tsl/robin_map.h>

#include <bit>

#include "base/value.hpp"
#include "data/dataset/first_rows.hpp"
#include "logic/watch/row_sample.hpp"

namespace tidemark {

/// One group's sample while it is being read.
class GroupSample {
 public:
  explicit GroupSample(std::size_t columns);
  explicit GroupSample(const FirstRows& whole_table);

  /// A hash of the row, and then its cells.
  void add_row(ValueRow row);
  /// A column's place from 1, a value and its count.
  void add_count(ValueRow row);
  /// Fills in what the rows tell as wholes.
  void count_rows(TableProfile& table) const;
  [[nodiscard]] std::vector<std::uint32_t> row_marks() const;

  RowSample cells;                 ///< Where rows are read.
  std::vector<TextCounts> counts;  ///< Where a server counts.

 private:
  void add_hash(std::int64_t hash);

  /// A sample takes the rows whose hashes end alike.
  struct ByFirstBits {
    std::size_t operator()(std::int64_t hash) const { return std::rotl(static_cast<std::uint64_t>(hash), 32); }
  };
  tsl::robin_map<std::int64_t, std::int64_t, ByFirstBits> rows_;  // By their hashes.
  std::vector<std::shared_ptr<CodedCells>> filling_;
};

}  // namespace tidemark
