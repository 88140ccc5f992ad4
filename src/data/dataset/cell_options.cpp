#include "data/dataset/cell_options.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "data/database/sql.hpp"

namespace tidemark {

std::string cell_from_field(const Column& column, const ReadingOptions& reading) {
  const std::string& field = column.field;
  std::string text = column.stored_type.empty() ? field : "CAST(" + field + " AS VARCHAR)";
  if (column.is_forced_text) return text;
  Names tests;
  if (column.stored_type.empty() || column.kind() == Kind::text || column.kind() == Kind::time) {
    if (!reading.null_values.empty())
      tests.push_back(fmt::format("{} NOT IN ({})", text, sql_texts(reading.null_values)));
  } else if (column.kind() == Kind::number) {
    for (const std::string& word : reading.null_values) {
      if (const std::optional<double> number = parse_number(word))
        tests.push_back(std::isnan(*number) ? fmt::format("lower({}) <> 'nan'", text)
                                            : sql_double(field) + " <> " + sql_number(*number));
    }
  }
  if (column.guess.has_null_words)
    tests.push_back(fmt::format("trim({}, ' \t') NOT IN ('', {})", field, sql_texts(exported_nulls())));
  return tests.empty() ? field : fmt::format("CASE WHEN {} THEN {} END", join(tests, " AND "), field);
}

}  // namespace tidemark
