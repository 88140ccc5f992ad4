#pragma once

#include <map>
#include <optional>

#include "measure/analyzer/slicing.hpp"

namespace tidemark {

/// A table's fingerprint is the sum of its rows' hashes, each modulo this and without its sign. It is a prime near
/// 2^20, so that the sum over a billion rows is still exact in a double.
constexpr int k_fingerprint_modulus = 1'048'573;

/// For each group, by its label: one row in so many is sampled. It is 1 for those that are not here.
using SampleRates = std::map<std::string, std::int64_t>;

/// The statements behind a profile. Each gives a group's label first: its period, and then its segment.
class ProfileSql {
 public:
  /// Throws Error if the time column will not do.
  ProfileSql(Dataset& data, std::vector<const Column*> columns, std::vector<const Column*> by,
             const std::optional<Slicing>& slicing, Usage& usage, std::vector<const Column*> unwatched = {});

  /// Those whose cells can be had as text, in the order in which the sample has them.
  [[nodiscard]] const std::vector<const Column*>& sampled_columns() const { return sampled_; }

  /// The period, each `by` value, the rows, the fingerprint, each column's filled cells, and then `audit`.
  [[nodiscard]] std::string totals(const Names& audit, std::size_t most_groups) const;
  /// The sample's rows, group after group: a hash of the row, and then its cells.
  [[nodiscard]] std::string sample_rows(const SampleRates& rates) const;
  /// The same in counts, so that no row leaves a database: a sampled column's place from 1, a value and its count.
  [[nodiscard]] std::string sample_cells(const SampleRates& rates) const;
  /// The sample's rows, its distinct ones, and those that are there an odd number of times.
  [[nodiscard]] std::string sample_repeats(const SampleRates& rates) const;
  /// The number of keys, and of those that have more than one row.
  [[nodiscard]] std::string key_counts(const std::vector<const Column*>& key) const;
  /// For the given groups: each key's labels, its rows, and each of `numbers` as text.
  [[nodiscard]] std::string key_rows(const std::vector<const Column*>& key, const std::vector<const Column*>& numbers,
                                     const Names& groups) const;

  /// An aggregate for `totals`. It gives `tap` each row that has a time and passes `sieve`, as `sample_rows` has it but
  /// for its label.
  [[nodiscard]] std::string tapped_sample(const std::string& sieve, const std::string& tap) const;
  /// Holds for the rows of the periods.
  [[nodiscard]] std::string in_periods() const { return in_range_.empty() ? "true" : in_range_ + " AND " + has_time(); }
  /// Holds for those of the rows that are read. It is empty where all do.
  [[nodiscard]] const std::string& has_time() const { return has_time_; }
  /// Whether `sample_rows` has each group's in the order of their hashes.
  [[nodiscard]] bool sorts(const SampleRates& rates) const { return is_grouped() || !rates.empty(); }

 private:
  /// Of all its cells, so that rows are no repeats only because few columns are watched.
  [[nodiscard]] std::string row_hash() const;
  [[nodiscard]] std::string group_label() const;
  [[nodiscard]] std::string from(const std::string& condition = {}) const;
  [[nodiscard]] std::string sampled(const SampleRates& rates) const;
  [[nodiscard]] bool is_grouped() const { return !in_range_.empty() || !by_.empty(); }

  Dataset& data_;
  std::vector<const Column*> columns_;
  std::vector<const Column*> sampled_;
  std::vector<const Column*> by_;
  std::vector<const Column*> unwatched_;
  std::string period_ = "0";
  std::string in_range_;
  std::string has_time_;
};

}  // namespace tidemark
