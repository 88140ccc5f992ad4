#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace tidemark {

// The user's names and values reach an analyzer's SQL through these. `Database` quotes and binds for its own
// statements.
[[nodiscard]] inline std::string sql_name(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }
[[nodiscard]] inline std::string sql_text(std::string_view text) { return '\'' + replace_all(text, "'", "''") + '\''; }
/// Through text, since a bare 0.1 is a DECIMAL.
[[nodiscard]] inline std::string sql_number(double value) {
  return "CAST('" + replace_all(exact_number(value), "inf", "Infinity") + "' AS DOUBLE PRECISION)";
}
[[nodiscard]] inline std::string sql_double(const std::string& value) {
  return "CAST(" + value + " AS DOUBLE PRECISION)";
}
[[nodiscard]] inline std::string without_semicolon(std::string_view sql) {
  return std::string{sql.substr(0, sql.find_last_not_of("; \t\r\n") + 1)};
}
/// SQL that the user wrote. The line break ends a trailing comment.
[[nodiscard]] inline std::string sql_fragment(std::string_view sql) { return "(" + without_semicolon(sql) + "\n)"; }

[[nodiscard]] inline std::string sql_texts(const Names& texts) {
  Names literals;
  for (const std::string& text : texts) literals.push_back(sql_text(text));
  return join(literals, ", ");
}

}  // namespace tidemark
