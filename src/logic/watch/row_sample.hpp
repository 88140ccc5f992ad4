#pragma once

#include <limits>

#include "logic/watch/summary.hpp"

namespace tidemark {

/// One column's sampled cells. Each value has a code, and that of an empty cell is 0.
class SampledColumn {
 public:
  using Code = CodedCells::Code;

  explicit SampledColumn(std::shared_ptr<const CodedCells> cells) : cells_{std::move(cells)} {}

  [[nodiscard]] const TextCounts& texts() const { return cells_->texts; }
  /// After the last cell. `profile` must outlive it.
  void read_as(const ColumnProfile& profile, const CellValues& values, const CellReading& reading);

  [[nodiscard]] const std::string& name() const { return profile_->name; }
  [[nodiscard]] Kind kind() const { return profile_->kind; }
  [[nodiscard]] Code code(std::size_t row) const { return cells_->codes[row]; }
  [[nodiscard]] const std::vector<Code>& codes() const { return cells_->codes; }
  /// The codes of its values run from 1 to this.
  [[nodiscard]] Code distinct() const { return static_cast<Code>(texts().size()); }
  [[nodiscard]] std::size_t filled() const { return cells_->filled; }
  [[nodiscard]] std::string_view text_of(Code code) const { return texts()[code - 1].text; }
  [[nodiscard]] double count_of(Code code) const { return code == 0 ? 0 : texts()[code - 1].count; }
  /// A time is in Unix milliseconds. NaN for an empty cell, and for one that is no finite value of the column's kind.
  [[nodiscard]] double number_of(Code code) const { return numbers_[code]; }
  [[nodiscard]] double number(std::size_t row) const { return numbers_[cells_->codes[row]]; }
  /// Of its numbers. Without any, the least is above the most.
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] double most() const { return most_; }
  /// The most digits that its numbers have after the mark, up to six.
  [[nodiscard]] int decimals() const { return decimals_; }
  /// Whether the value may be stored and sent.
  [[nodiscard]] bool may_keep(Code code) const;
  [[nodiscard]] bool keeps_cells() const { return keeps_cells_; }

 private:
  std::shared_ptr<const CodedCells> cells_;
  std::vector<double> numbers_;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
  int decimals_ = 0;

  const ColumnProfile* profile_ = nullptr;
  bool keeps_cells_ = false;
};

/// Some or all of a night's rows, from which rules are proposed.
struct RowSample {
  std::vector<SampledColumn> columns{};
  std::vector<TextId> row_ids{};  ///< A digest of each.
  bool is_whole = false;
  Zone zone{};

  [[nodiscard]] std::size_t rows() const { return row_ids.size(); }
};

}  // namespace tidemark
