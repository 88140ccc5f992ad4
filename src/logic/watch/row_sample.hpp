#pragma once

#include <limits>
#include <unordered_map>

#include "logic/watch/summary.hpp"

namespace tidemark {

/// One column's sampled cells. Each value has a code, and that of an empty cell is 0.
class SampledColumn {
 public:
  using Code = std::uint32_t;

  SampledColumn() = default;
  SampledColumn(const SampledColumn&) = delete;
  SampledColumn(SampledColumn&&) = default;
  SampledColumn& operator=(const SampledColumn&) = delete;
  SampledColumn& operator=(SampledColumn&&) = default;
  ~SampledColumn() = default;

  void add(const std::string& cell);
  void add_empty() { codes_.push_back(0); }
  /// After the last cell.
  const CellCounts& close();
  /// Reads its values, once it is closed. `profile` must outlive it.
  void read_as(const ColumnProfile& profile, const CellReading& reading);

  [[nodiscard]] const std::string& name() const { return profile_->name; }
  [[nodiscard]] Kind kind() const { return profile_->kind; }
  [[nodiscard]] Code code(std::size_t row) const { return codes_[row]; }
  [[nodiscard]] const std::vector<Code>& codes() const { return codes_; }
  /// The codes of its values run from 1 to this.
  [[nodiscard]] Code distinct() const { return static_cast<Code>(texts_.size() - 1); }
  [[nodiscard]] std::size_t filled() const { return filled_; }
  [[nodiscard]] const std::string& text_of(Code code) const { return *texts_[code]; }
  [[nodiscard]] double count_of(Code code) const { return counts_[code]; }
  /// A time is in Unix milliseconds. NaN for an empty cell, and for one that is no finite value of the column's kind.
  [[nodiscard]] double number_of(Code code) const { return numbers_[code]; }
  [[nodiscard]] double number(std::size_t row) const { return numbers_[codes_[row]]; }
  /// Of its numbers. Without any, the least is above the most.
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] double most() const { return most_; }
  /// The most digits that its numbers have after the mark, up to six.
  [[nodiscard]] int decimals() const { return decimals_; }
  /// Whether the value may be stored and sent.
  [[nodiscard]] bool may_keep(Code code) const;
  [[nodiscard]] bool keeps_cells() const { return keeps_cells_; }

 private:
  CellCounts cells_;  // Until it is closed, each has its code.
  std::vector<Code> codes_;
  std::vector<const std::string*> texts_{nullptr};
  std::vector<double> counts_{0};
  std::vector<double> numbers_;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
  int decimals_ = 0;
  std::size_t filled_ = 0;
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
