#pragma once

#include "rows/row_files.hpp"

namespace tidemark {

struct StagedColumn {
  std::string name;
  std::string value;  ///< SQL of the narrowest type that loses nothing of any cell.
  std::string text;   ///< SQL for the cell as people read it.
  bool is_number = false;
};

/// A dataset's rows with the rules that each breaks, in a temporary file. Only when all cells of a text file have been
/// seen can a type be chosen that holds each exactly.
class StagedRows {
 public:
  /// Throws Error.
  StagedRows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules);

  /// The failing rows have one more, of the rules' names.
  [[nodiscard]] std::vector<StagedColumn> columns(bool have_failed) const;
  /// What follows the columns of a SELECT.
  [[nodiscard]] std::string from(bool have_failed) const;
  [[nodiscard]] RowCounts counts() const { return counts_; }

 private:
  [[nodiscard]] StagedColumn choose_type(Engine& engine, const Column& column) const;

  ScratchFolder scratch_;
  std::string table_;
  std::vector<StagedColumn> columns_;
  RowCounts counts_;
};

}  // namespace tidemark
