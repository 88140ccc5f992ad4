#include "measure/analyzer/cell_tests.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "data/database/sql.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {

std::string is_listed(const Column& column, const Node::List& listed, bool ignores_case) {
  Names values;
  for (const Node& value : listed) {
    values.push_back(column.kind() == Kind::boolean ? lower(value.text()) : value.text());
    const double number = parse_number(value.text()).value_or(k_no_value);
    if (column.kind() == Kind::number && std::abs(number) < 1e15) values.push_back(exact_number(number));
  }
  const char* folded = ignores_case ? "lower({})" : "{}";
  for (std::string& value : values) value = spell(folded, sql_text(value));
  return fmt::format("{0} IN ({2}) OR {1} IN ({2})", spell(folded, column.label()), spell(folded, column.text()),
                     join(values, ", "));
}

std::string has_format(const std::string& text, std::string format) {
  std::string shape = RE2::QuoteMeta(format);
  for (const auto& [letters, code] :
       {std::pair{"yyyy", "%Y"}, {"yy", "%y"}, {"MM", "%m"}, {"dd", "%d"}, {"HH", "%H"}, {"mm", "%M"}, {"ss", "%S"}}) {
    shape = replace_all(shape, letters, fmt::format("[0-9]{{{}}}", std::string_view{letters}.size()));
    format = replace_all(format, letters, code);
  }
  const bool has_year = contains(lower(format), "%y");
  return fmt::format("regexp_full_match({0}, {1}) AND try_strptime({2}{0}, {3}) IS NOT NULL", text, sql_text(shape),
                     has_year ? "" : "'2000 ' || ", sql_text((has_year ? "" : "%Y ") + format));
}

}  // namespace tidemark
