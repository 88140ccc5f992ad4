#pragma once

#include <string_view>
#include <vector>

#include "base/node.hpp"
#include "base/text.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {

/// A bound is a number, or the text of a time or of an integer that a double would round.
enum class OptionType { text, sql, number, bound, count, flag, numbers, texts, choice };

struct AnalyzerOption {
  std::string name;
  OptionType type = OptionType::text;
  bool required = false;
  Node fallback{};  ///< Left out of the metric's text. Null if there is none.
  double least = -k_infinity;
  double most = k_infinity;
  Names choices{};
  std::string deequ{};  ///< Its key in Deequ's files, where that is not the name in camel case.
};

enum class Columns { none, one, two, some, any };

enum class Result {
  number,
  structure,
  share_of_valid_rows,  ///< A rule that every row must keep, so a check that has no test expects 1.
};

/// Whether Deequ's file format can hold the analyzer's results.
enum class InDeequ { no, yes, without_where };

/// What its value is, where that changes how it is judged or shown.
enum class Unit {
  own,      ///< That of its columns, or none.
  rows,     ///< Of the dataset, so that 0 means that it is gone.
  amount,   ///< Any other value that adds up over segments.
  age,      ///< Seconds before the run's clock.
  columns,  ///< It tells of the table's columns, and reads no rows.
};

/// What is known of an analyzer without running it. Parsing, help, the metric's text and Deequ's file format all read
/// these rows. How it is computed is in src/analyzer.
struct AnalyzerInfo {
  std::string type;
  std::string summary;
  Columns columns = Columns::one;
  InDeequ in_deequ = InDeequ::no;
  std::vector<AnalyzerOption> options{};
  Result result = Result::number;
  Unit unit = Unit::own;
  Names deequ_columns{};  ///< The keys of its columns in Deequ's files, where not `column` or `columns`.
};

[[nodiscard]] const std::vector<AnalyzerInfo>& analyzer_catalog();
/// Null for an unknown type.
[[nodiscard]] const AnalyzerInfo* find_analyzer(std::string_view type);
[[nodiscard]] Names analyzer_types();

}  // namespace tidemark
