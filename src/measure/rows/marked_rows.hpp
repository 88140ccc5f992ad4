#pragma once

#include "measure/rows/row_files.hpp"
#include "measure/rows/row_writer.hpp"
#include "measure/rows/spellings.hpp"

namespace tidemark {

/// SQL for a dataset's rows as they are handed over, each with the names of the rules that it breaks.
class MarkedRows {
 public:
  static constexpr const char* k_has_failed = "len(\"tidemark:failed\") > 0";

  /// It takes the rows for which `wanted` holds. Throws QueryError.
  MarkedRows(const Dataset& data, std::string wanted, const std::vector<RowRule>& rules);

  [[nodiscard]] Engine& engine() const { return data_.engine(); }
  /// Those that only their cells can give a type.
  [[nodiscard]] std::vector<const Column*> untyped_columns() const;
  /// Tests for `select`.
  [[nodiscard]] std::string failing() const { return breaks_any_; }
  [[nodiscard]] std::string passing() const { return "NOT " + breaks_any_; }
  /// A statement for the rows that pass the tests, in their order. Each test sees only the rows that pass those before
  /// it.
  [[nodiscard]] std::string select(const Names& tests) const;
  /// So it is where a rule has a subquery.
  [[nodiscard]] bool needs_sorting() const { return needs_sorting_; }

  /// `from` gives rows of `select`. The spellings are by the indexes of the untyped columns.
  [[nodiscard]] OutputRows output(const std::string& from, const std::map<std::size_t, Spellings>& spellings) const;
  /// The further column of the failing rows. Its text is null for the others.
  [[nodiscard]] static OutputColumn failed_rules();

 private:
  const Dataset& data_;
  std::string wanted_;
  std::vector<const Column*> columns_;
  std::size_t columns_in_record_ = 0;
  std::string rule_names_;
  std::string breaks_any_;
  bool needs_sorting_ = false;
};

}  // namespace tidemark
