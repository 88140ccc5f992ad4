#pragma once

#include "data/engine/scratch_table.hpp"
#include "measure/rows/marked_rows.hpp"

namespace tidemark {

/// A first scan of a dataset. It keeps the failing rows in a scratch table, and looks at every cell, since only then
/// can a type be chosen that holds each exactly. The passing rows are left to a second scan, unless a rule has a
/// subquery, which is not to run twice.
class StagedRows {
 public:
  /// Throws Error.
  StagedRows(const MarkedRows& marked, const RowFiles& files);

  /// They have one more column, of the rules' names.
  [[nodiscard]] const OutputRows& failing() const { return failing_; }
  [[nodiscard]] const OutputRows& passing() const { return passing_; }
  /// After the files are written. Throws Error if the second scan has found other rows to pass than the first.
  [[nodiscard]] RowCounts counts() const;

 private:
  std::optional<ScratchTable> staged_;
  OutputRows failing_;
  OutputRows passing_;
  RowCounts counts_;
  std::optional<RowCounter> passed_again_;
};

}  // namespace tidemark
