#include "logic/model/catalog.hpp"

#include <algorithm>

namespace tidemark {

const std::vector<AnalyzerInfo>& analyzer_catalog() {
  using enum Columns;
  using enum InDeequ;
  using enum OptionType;
  static const AnalyzerOption k_nulls{
      .name = "null_behavior", .type = choice, .fallback = "ignore", .choices = {"ignore", "empty_string", "fail"}};
  static const AnalyzerOption k_quantile{"quantile", number, true, {}, 0, 1};
  static const AnalyzerOption k_error{"relative_error", number, false, 0.01, 0, 1};
  static const AnalyzerOption k_negate{"negate", flag, false, false};
  static const AnalyzerOption k_percent{"percent", flag, false, false};
  // clang-format off
  static const std::vector<AnalyzerInfo> k_catalog{
      {"size", "the number of rows", none, yes, {}, Result::number, Unit::rows},
      {"completeness", "the share of rows that have a value", one, yes},
      {"compliance", "the share of rows for which an SQL condition holds", none, yes,
       {{"predicate", sql, true}, {"instance", text, false, ""}}},
      {"pattern_match", "the share of rows in which a regular expression is found", one, yes, {{"pattern", text, true}}},
      {"mean", "the arithmetic mean", one, yes},
      {"sum", "the total", one, yes, {}, Result::number, Unit::amount},
      {"minimum", "the least value", one, yes},
      {"maximum", "the greatest value", one, yes},
      {"range", "the maximum less the minimum", one, yes},
      {"standard_deviation", "the population standard deviation", one, yes},
      {"variance", "the population variance", one, yes},
      {"skewness", "the population skewness", one, yes},
      {"kurtosis", "the population excess kurtosis", one, yes},
      {"zeros_count", "the number of zeros", one, yes, {}, Result::number, Unit::amount},
      {"correlation", "Pearson's correlation", two, yes, {}, Result::number, Unit::own, {"firstColumn", "secondColumn"}},
      {"ratio_of_sums", "one column's sum over another's", two, yes, {}, Result::number, Unit::own, {"numerator", "denominator"}},
      {"exact_quantile", "a quantile, interpolated", one, without_where, {k_quantile}},
      {"approx_quantile", "the data value at a quantile", one, without_where, {k_quantile, k_error}},
      {"approx_quantiles", "the data values at several quantiles", one, without_where,
       {{"quantiles", numbers, true, {}, 0, 1}, k_error}, Result::structure},
      {"interquartile_range", "the third quartile less the first", one, yes},
      {"min_length", "the length of the shortest text", one, yes, {k_nulls}},
      {"max_length", "the length of the longest text", one, yes, {k_nulls}},
      {"uniqueness", "the share of rows whose value occurs once", some, without_where},
      {"distinctness", "distinct values over rows", some, without_where},
      {"unique_value_ratio", "the share of distinct values that occur once", some, without_where},
      {"count_distinct", "the number of distinct values", some, without_where},
      {"count_distinct_or_null", "the number of distinct values, of which null is one", one, no},
      {"approx_count_distinct", "the number of distinct values", one, yes},
      {"duplicate_row_count", "the number of rows that have a twin", any, without_where},
      {"entropy", "Shannon entropy, in nats", one, without_where},
      {"mutual_information", "what one column tells of another, in nats", two, without_where},
      {"histogram", "rows for each value", one, without_where,
       {{"max_detail_bins", count, false, 1000, 1, 1000}, {.name = "sum_column", .deequ = "aggregateColumn"}}, Result::structure},
      {"histogram_binned", "rows for each range of numbers", one, without_where,
       {{"bin_count", count, false, {}, 1, 1000}, {.name = "edges", .type = numbers, .deequ = "customEdges"},
        {"include_overflow_bins", flag, false, false}}, Result::structure},
      {"data_type", "how many values look like integers, fractions, booleans or text", one, yes, {}, Result::structure},
      {"kll_sketch", "Deequ's sketch; stored results are kept, but it is not measured", one, without_where,
       {{"sketch_size", count}, {"shrinking_factor", number}, {"number_of_buckets", count}}, Result::structure},
      {"column_count", "the number of columns", none, no, {}, Result::number, Unit::columns},
      {"column_exists", "1 if the column is there, else 0", one, no, {{"exact", flag, false, false}}, Result::number, Unit::columns},
      {"custom_sql", "the one number that a query of the table `data` gives", none, no, {{"expression", sql, true}, {"references"}}},
      {"source_sql", "the one number that a query gives in the source's own database", none, no, {{"query", sql, true}}},
{"returned_by", "the share of rows that a query of the table `data` returns", none, no, {{"expression", sql, true}, {"references"}},
       Result::share_of_valid_rows},
      {"column_names_match", "the share of columns in whose name a regular expression is found", none, no, {{"pattern", text, true}},
       Result::number, Unit::columns},
      {"among", "every cell is among the values, or with negate is not", one, no,
       {{"values", texts}, {"or_null", flag, false, false}, {"or_spaces", flag, false, false}, {"ignore_case", flag, false, false}, k_negate},
       Result::share_of_valid_rows},
      {"castable", "every cell can be read as a type, as Spark would", one, no, {{"to", text, true}, {"format"}, k_negate},
       Result::share_of_valid_rows},
      {"allowed_values", "every value is one of a list", one, no, {{"values", texts, true}}, Result::share_of_valid_rows},
      {"in_range", "every value lies from min to max", one, no,
       {{"min", bound}, {"max", bound}, {"exclusive", flag, false, false}}, Result::share_of_valid_rows},
      {"valid_email", "every value is an email address", one, no, {}, Result::share_of_valid_rows},
      {"valid_url", "every value is an http, https or ftp URL", one, no, {}, Result::share_of_valid_rows},
      {"missing_values", "the number of cells that are empty, or among the values", one, no, {{"values", texts}, k_percent}},
      {"invalid_values", "the number of values that are not as the options say", one, no,
       {{"values", texts}, {"pattern"},
        {.name = "kind", .type = choice,
         .choices = {"string", "integer", "number", "boolean", "date", "timestamp", "time", "array", "object"}},
        {"format"}, {"min_length", number, false, {}, 0}, {"max_length", number, false, {}, 0},
        {"multiple_of", number, false, {}, 1e-12}, k_percent}},
      {"duplicate_values", "the number of rows that repeat an earlier row's value", some, no, {k_percent}},
      {"primary_key", "every row  has a key, and no two share one", some, no, {}, Result::share_of_valid_rows},
      {"foreign_key", "every value is found in another dataset", some, no,
       {{"references", text, true}, {"key", texts}, {"allow_null", flag, false, true}}, Result::share_of_valid_rows},
      {"dataset_match", "every row agrees with the row of its key in another dataset", some, no,
       {{"references", text, true}, {"key", texts}, {"compare", texts}, {"other", texts}}, Result::share_of_valid_rows},
      {"row_count_match", "the number of rows over another dataset's", none, no, {{"references", text, true}}},
      {"schema_match", "the share of columns that another dataset has too, with their type", none, no, {{"references", text, true}},
       Result::number, Unit::columns},
      {"aggregate_match", "a column's sum or mean over that of another column or dataset", one, no,
       {{"references"}, {"other"}, {.name = "of", .type = choice, .fallback = "sum", .choices = {"sum", "mean"}},
        {.name = "other_of", .type = choice, .choices = {"sum", "mean"}}}},
      {"freshness", "the age of the newest time, in seconds", one, no, {}, Result::number, Unit::age},
      {"schema", "each column's type, for the schema test", none, no, {}, Result::structure, Unit::columns},
      {"distribution", "how the values are spread, for the drift test", one, no, {}, Result::structure},
  };
  // clang-format on
  return k_catalog;
}

const AnalyzerInfo* find_analyzer(std::string_view type) {
  const auto found = std::ranges::find(analyzer_catalog(), type, &AnalyzerInfo::type);
  return found == analyzer_catalog().end() ? nullptr : &*found;
}

Names analyzer_types() {
  Names types;
  for (const AnalyzerInfo& info : analyzer_catalog()) types.push_back(info.type);
  return types;
}

}  // namespace tidemark
