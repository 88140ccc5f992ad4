#include "data/database/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"

namespace tidemark {

const Dialect& dialect_of(Vendor vendor) {
  // Their rounding gives a constant column some spread. Adding 0 times the other leaves only the rows that have both.
  constexpr const char* k_variance = "CASE WHEN min({0}) = max({0}) THEN 0 ELSE var_pop({0}) END";
  constexpr const char* k_correlation =
      "CASE WHEN min({0} + 0 * {1}) < max({0} + 0 * {1}) AND min({1} + 0 * {0}) < max({1} + 0 * {0}) THEN corr({0}, "
      "{1}) END";
  static const Dialect k_duckdb{
      .name = "DuckDB",
      .calls_back = true,
      .audits = true,
      .counts_distinct_in_scan = true,
      .tests_subqueries_in_scan = true,
      .sum = "fsum({})",  // Compensated, so that a total hardly depends on the order of the rows.
      .mean = "favg({})",
      .variance = "var_pop({})",
      .correlation = "corr({}, {})",
      .quantile = "quantile_cont({}, {})",
      .data_quantile = "quantile_disc({}, {})",
      .finite = "isfinite({})",
      .search = "regexp_matches({}, {})",
      .whole_text = "^(?:{})$",
      .pattern_words = {},
      .by_bytes = "{}",
      .float_text = nullptr,
      .millis = nullptr,
      .instant = "to_timestamp({})",
      .whole_or_null = "TRY_CAST({} AS BIGINT)",
      .row_hash = "CAST(hash(hash({})) >> 1 AS BIGINT)",
      .hashes_any_type = true,
      .correlates = true};
  static const Dialect k_postgres{.name = "PostgreSQL",
                                  .most_aggregates = 1500,  // A result has at most 1,664 columns, with the keys.
                                  .sum = "sum({})",
                                  .mean = "avg({})",
                                  .variance = k_variance,
                                  .correlation = k_correlation,
                                  .quantile = "percentile_cont({1}) WITHIN GROUP (ORDER BY {0})",
                                  .data_quantile = "percentile_disc({1}) WITHIN GROUP (ORDER BY {0})",
                                  .finite = "(abs({}) < 'Infinity')",
                                  .search = "({} ~ {})",
                                  .whole_text = "^(?:{})$",
                                  // Its \b is a backspace.
                                  .pattern_words = {{"\\b", "\\y"},
                                                    {"\\B", "\\Y"},
                                                    {"\\z", "\\Z"},
                                                    {"\\p{L}", "[:alpha:]"},
                                                    {"\\p{N}", "[:digit:]"},
                                                    {"\\pL", "[:alpha:]"},
                                                    {"\\pN", "[:digit:]"}},
                                  .by_bytes = "{} COLLATE \"C\"",
                                  .comparable = "CAST({} AS VARCHAR)",
                                  .float_text = "CAST({} AS VARCHAR)",
                                  .millis = "floor(extract(epoch FROM CAST({} AS timestamptz)) * 1000)",
                                  .instant = "to_timestamp({})",
                                  .whole_or_null = "CASE WHEN abs({0}) < 1e18 THEN CAST({0} AS BIGINT) END",
                                  .row_hash = "hashtextextended(array_to_string({}, chr(31), chr(30)), 0)",
                                  .correlates = true};
  static const Dialect k_trino{
      .name = "Trino",
      .sum = "sum({})",
      .exact_sum = "sum(CAST({} AS DECIMAL(38, 0)))",
      .mean = "avg({})",
      .variance = k_variance,
      .correlation = k_correlation,
      .quantile = nullptr,
      .data_quantile = nullptr,
      .finite = "is_finite({})",
      .search = "regexp_like({}, {})",
      .whole_text = "\\A(?:{})\\z",
      .pattern_words = {},
      .by_bytes = "{}",
      .float_text = "CASE WHEN {0} IS NOT NULL THEN format('%s', {0}) END",
      .millis = "floor(round(to_unixtime(CAST({} AS timestamp(6) with time zone)) * 1e6) / 1e3)",
      .instant = "from_unixtime({})",
      .whole_or_null = "TRY_CAST({} AS BIGINT)",
      .row_hash = "from_big_endian_64(xxhash64(to_utf8(array_join({}, chr(31), chr(30)))))",
      .correlates = false,
      .reads_text_as_time = false};
  return vendor == Vendor::postgres ? k_postgres : vendor == Vendor::trino ? k_trino : k_duckdb;
}

std::string spell(const char* format, const std::string& first, const std::string& second) {
  return fmt::format(fmt::runtime(format), first, second);
}

std::string Dialect::is_finite(const std::string& number) const { return spell(finite, number); }

std::string Dialect::finds(const std::string& text, const std::string& pattern) const {
  std::string own;
  bool in_brackets = false;
  for (std::string_view rest = pattern; !rest.empty();) {
    const auto word =
        std::ranges::find_if(pattern_words, [&](const auto& pair) { return rest.starts_with(pair.first); });
    const std::string_view piece = word != pattern_words.end() ? word->first : rest.substr(0, rest[0] == '\\' ? 2 : 1);
    const std::string spelt{word != pattern_words.end() ? word->second : piece};
    own += !in_brackets && spelt.starts_with("[:") ? "[" + spelt + "]" : spelt;
    in_brackets = piece == "[" || (in_brackets && (piece != "]" || own.ends_with(":]")));
    rest.remove_prefix(piece.size());
  }
  return spell(search, text, sql_text(own));
}

std::string Dialect::matches(const std::string& text, const std::string& pattern) const {
  const std::size_t flags = pattern.starts_with("(?i)") ? 4 : 0;  // PostgreSQL takes them only at the very start.
  return finds(text, pattern.substr(0, flags) + spell(whole_text, pattern.substr(flags)));
}

}  // namespace tidemark
