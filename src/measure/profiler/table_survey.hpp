#pragma once

#include <map>
#include <set>

#include "data/dataset/dataset.hpp"

namespace tidemark {

// A first look at a table, from which its keys and its time column are guessed.

struct DayTotals {
  double rows = 0;
  std::vector<double> sums{};  ///< By the table's columns. 0 for one that has no numbers.
};

struct SurveyedColumn {
  std::string name{};
  Kind kind = Kind::empty;
  double filled = 0;
  // Of a column of numbers.
  bool is_whole = false;
  double least = 0;
  double most = 0;
  double sum = 0;
  std::vector<std::optional<std::string>> sample{};  ///< Its labels, in the same rows for all columns.
  // Of a column that can be read as times.
  std::vector<double> times{};               ///< The sample's, in Unix milliseconds or NaN.
  std::map<std::int64_t, DayTotals> days{};  ///< By the days since 1970, on the wall clock.

  /// Whether its values may be ids.
  [[nodiscard]] bool may_identify() const {
    return days.empty() && (kind == Kind::text || (kind == Kind::number && is_whole));
  }
};

struct TableSurvey {
  double rows = 0;
  bool keeps_order = false;  ///< The sample is in the order in which the rows were written.
  std::vector<SurveyedColumn> columns{};

  /// Without regard to case. Null if there is none.
  [[nodiscard]] const SurveyedColumn* column(const std::string& name) const;
};

// Each throws Error.

/// Takes two scans, and one more for each column of times.
[[nodiscard]] TableSurvey survey_table(Dataset& data);

/// For each set of columns, its distinct values, in one scan.
[[nodiscard]] std::vector<double> count_distinct(Dataset& data, const std::vector<Names>& keys);

/// Those of the labels that the column has, in one scan.
[[nodiscard]] std::set<std::string> labels_found(Dataset& data, const std::string& column,
                                                 const std::set<std::string>& labels);

}  // namespace tidemark
