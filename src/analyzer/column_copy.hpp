#pragma once

#include <memory>
#include <set>

#include "analyzer/planner.hpp"
#include "engine/scratch_table.hpp"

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
  [[nodiscard]] std::set<const Column*> columns_of(const Job& job) const;
  void copy_from(std::vector<const Job*>::const_iterator first);

  Dataset& data_;
  std::vector<const Job*> jobs_;
  std::vector<const Column*> common_;
  std::size_t most_columns_ = 0;
  std::set<const Column*> copied_;
  std::unique_ptr<ScratchTable> table_;
};

}  // namespace tidemark
