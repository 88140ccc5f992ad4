#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tidemark {

/// How an engine writes names, texts and types, where that is not as the standard does.
struct Spelling {
  char quote = '"';
  bool has_backslash_escapes = false;                        ///< In texts.
  std::vector<std::pair<const char*, const char*>> words{};  ///< Ours, each with the engine's own.
};

/// Where the engines' SQL differs.  All else that the analyzers write is understood by each of them.
/// The texts are formats. A null one is something that the engine lacks.
struct Dialect {
  const char* name;
  bool calls_back = false;  ///< SQL can call functions of ours, which read times and cut periods.
  bool audits = false;      ///< Rows have each raw cell beside its typed value, and a scan checks the guessed kinds.
  bool counts_distinct_in_scan = false;    ///< Counting distinct values beside other aggregates costs no sort.
  bool tests_subqueries_in_scan = false;   ///< An aggregate may hold a subquery, which then runs once.
  std::size_t most_aggregates = SIZE_MAX;  ///< In one statement.
  const char* sum;
  const char* exact_sum = "sum({})";
  const char* exact_range = "CAST(max({0}) AS DECIMAL(38, 0)) - CAST(min({0}) AS DECIMAL(38, 0))";
  const char* mean;
  const char* variance;
  const char* correlation;
  const char* quantile;       ///< Of {0} at {1}, interpolated.
  const char* data_quantile;  ///< Likewise, but a value of the data.
  const char* finite;
  const char* search;                     ///< Whether the pattern {1} is found in {0}.
  const char* search_any_case = nullptr;  ///< The same, for an engine that does not take (?i).
  const char* whole_text;                 ///< The pattern that matches only all of a text.
  /// Spellings in RE2's patterns, each with the engine's own.
  std::vector<std::pair<const char*, const char*>> pattern_words;
  const char* by_bytes;           ///< Text, for ordering.
  const char* comparable = "{}";  ///< A value of any type, so that it can be grouped.
  const char* float_text;         ///< For a number that is not whole, where a cast would not write it as DuckDB does.
  const char* millis;             ///< Of a date or time, which without a zone is in the session's.
  const char* instant;            ///< From Unix seconds.
  // The last two for columns without a zone, where the session has none. {1} is the zone's name.
  const char* local_millis = nullptr;
  const char* local_time = nullptr;
  const char* trim_end = "rtrim({}, {})";
  const char* whole_or_null;  ///< A double as a BIGINT, and null for an infinity.
  const char* row_hash;       ///< A BIGINT of an array of texts or, with `hashes_any_type`, of a list of cells.
  bool hashes_any_type = false;
  const char* array = "ARRAY[{}]";          ///< Without one, `row_hash` takes one text.
  bool unnests = true;                      ///< It has UNNEST WITH ORDINALITY.
  const char* summable_bits = "({} & {})";  ///< Those that two BIGINTs share, in a type whose sum does not overflow.
  bool correlates;                          ///< Whether any subquery may refer to the query around it.
  bool reads_text_as_time = true;           ///< Whether a time may be compared with '2026-03-09'.
  std::optional<Spelling> spelling{};

  [[nodiscard]] std::string is_finite(const std::string& number) const;
  [[nodiscard]] std::string finds(const std::string& text, const std::string& pattern) const;
  [[nodiscard]] std::string matches(const std::string& text, const std::string& pattern) const;
};

// For engines whose rounding gives a constant column some spread. Adding 0 times the other leaves only the rows that
// have both.
constexpr const char* k_variance_of_rounded = "CASE WHEN min({0}) = max({0}) THEN 0 ELSE var_pop({0}) END";
constexpr const char* k_correlation_of_rounded =
    "CASE WHEN min({0} + 0 * {1}) < max({0} + 0 * {1}) AND min({1} + 0 * {0}) < max({1} + 0 * {0}) THEN corr({0}, "
    "{1}) END";

// Every engine writes it so, but not all have %.
[[nodiscard]] inline std::string sql_remainder(const std::string& number, const std::string& divisor) {
  return "mod(" + number + ", " + divisor + ")";
}

/// That of the engine in this process.
[[nodiscard]] const Dialect& duckdb_dialect();
/// Fills in one of a dialect's formats.
[[nodiscard]] std::string spell(const char* format, const std::string& first, const std::string& second = {});

}  // namespace tidemark
