#pragma once

#include "measure/rows/row_files.hpp"
#include "measure/rows/row_writer.hpp"

namespace tidemark {

/// A dataset's rows with the rules that each breaks, in a temporary file. Only when all cells of a text file have been
/// seen can a type be chosen that holds each exactly.
class StagedRows {
 public:
  /// Throws Error.
  StagedRows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules);

  /// The failing rows have one more column, of the rules' names.
  [[nodiscard]] OutputRows rows(bool have_failed) const;
  [[nodiscard]] RowCounts counts() const { return counts_; }

 private:
  [[nodiscard]] OutputColumn choose_type(Engine& engine, const Column& column) const;

  ScratchFolder scratch_;
  std::string table_;
  OutputRows rows_;
  RowCounts counts_;
};

}  // namespace tidemark
