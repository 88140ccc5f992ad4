#include "data/database/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"

namespace tidemark {

const Dialect& duckdb_dialect() {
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
  return k_duckdb;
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
  if (search_any_case != nullptr && own.starts_with("(?i)"))
    return spell(search_any_case, text, sql_text(own.substr(4)));
  return spell(search, text, sql_text(own));
}

std::string Dialect::matches(const std::string& text, const std::string& pattern) const {
  const std::size_t flags = pattern.starts_with("(?i)") ? 4 : 0;  // PostgreSQL takes them only at the very start.
  return finds(text, pattern.substr(0, flags) + spell(whole_text, pattern.substr(flags)));
}

}  // namespace tidemark
