#pragma once

#include <algorithm>
#include <memory>
#include <set>

#include "data/engine/scratch_table.hpp"
#include "measure/analyzer/planner.hpp"

namespace tidemark {

/// Lets many jobs that each need a query of their own share a reading of the files. It copies the columns of as many
/// as fit into a table, from which each then reads only its own.
class ColumnCopy {
 public:
  /// `jobs` are in the order in which they will be asked for. Each also reads the `common` columns.
  ColumnCopy(Dataset& data, std::vector<const Job*> jobs, std::vector<const Column*> common);

  /// A subquery that stands for Dataset::rows, until the next call. Throws QueryError.
  [[nodiscard]] std::string rows_for(const Job& job);

 private:
  using JobIterator = std::vector<const Job*>::const_iterator;
  struct Copy {
    std::set<const Column*> columns{};
    std::unique_ptr<ScratchTable> table{};

    [[nodiscard]] bool has(const std::set<const Column*>& wanted) const {
      return std::ranges::includes(columns, wanted);
    }
  };

  [[nodiscard]] std::set<const Column*> columns_of(const Job& job) const;
  /// Copies from `rows` the columns of the jobs from `first` on. `within`, if given, is all that `rows` has.
  void fill(Copy& copy, const std::string& rows, JobIterator first, std::size_t most_columns, const Copy* within) const;

  Dataset& data_;
  std::vector<const Job*> jobs_;
  std::vector<const Column*> common_;
  std::size_t most_columns_ = 0;
  Copy of_files_;
  Copy slice_;
};

}  // namespace tidemark
