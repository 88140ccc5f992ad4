#pragma once

#include <map>
#include <string>
#include <vector>

#include "measure/analyzer/measure.hpp"
#include "measure/analyzer/tallies.hpp"

namespace tidemark {

/// A request tied to the dataset's columns, as they are now thought to be.
struct Job {
  Plan plan;
  std::vector<const Column*> by;
  std::string filter;  ///< Empty for all rows.
  std::vector<const Column*> used;
  std::vector<const Column*> non_finite;
  std::string undefined;
};

/// Notes in `usage` the columns that it relies on, also when it then throws Error.
[[nodiscard]] Job bind_request(Dataset& data, const Request& request, const Surroundings& surroundings, Usage& usage);

/// A period that stands for "no rows", and one for rows that have no time.
constexpr Timestamp k_no_group{Millis{-(1LL << 52)}};
constexpr Timestamp k_no_time{Millis{1LL << 52}};

/// Renders jobs as SQL.
class Planner {
 public:
  /// One statement for the aggregates of all the jobs, however they are segmented. Its columns are the index of the
  /// grouping, the period, every `by` column, and then `aggregates`.
  struct SharedScan {
    std::vector<std::vector<const Column*>> groupings;
    std::vector<const Column*> by;
    Names aggregates;

    /// The aggregate's index. Jobs that want the same one share it.
    std::size_t add(const std::string& sql);
    std::size_t add_grouping(const std::vector<const Column*>& columns);
  };

  /// Throws Error if the time column will not do.
  Planner(Dataset& data, const std::optional<Slicing>& slicing, Usage& usage);

  /// Makes the statements read this subquery in place of Dataset::rows.
  void read_from(std::string rows) { rows_ = std::move(rows); }

  [[nodiscard]] std::string render(const Aggregate& aggregate, const Job& job) const;
  /// With `dry`, the statement reads no rows, and only shows whether it is sound.
  [[nodiscard]] std::string render(const SharedScan& scan, bool dry = false) const;
  [[nodiscard]] Scope scope(const Job& job) const;
  /// One group's rows, as if there were no others.
  [[nodiscard]] Scope scope(const Job& job, const Group& group) const;

  /// Whether the shared scan can give the job's frequencies, as the aggregates rows, groups and entropy.
  [[nodiscard]] bool counts_in_scan(const Job& job) const;
  /// Where one is likely to find the job's frequencies.
  [[nodiscard]] std::optional<TallyRequest> tally_for(const Job& job) const;
  /// The keys, then the members of Frequencies. No value is in two of the `parts`, which only DuckDB can make.
  [[nodiscard]] std::string frequency_query(const Job& job, int part = 0, int parts = 1) const;

 private:
  [[nodiscard]] std::string keyed(const std::string& rows, const std::vector<const Column*>& by,
                                  const std::string& filter) const;

  [[nodiscard]] std::string rows() const { return rows_.empty() ? data_.rows() : rows_; }

  Dataset& data_;
  std::string rows_;
  std::string period_;  // Empty without a Slicing.
  std::string in_range_;
};

}  // namespace tidemark
