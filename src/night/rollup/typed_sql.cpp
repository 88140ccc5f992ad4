#include "night/rollup/typed_sql.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/written_time.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {
namespace {

std::optional<double> read_as_number(std::string_view text) {
  const std::optional<double> number = parse_number(trim(text));
  return number && !std::isfinite(*number) ? k_no_value : number;
}

std::optional<double> read_as_time(std::string_view text) {
  const std::optional<double> number = parse_number(trim(text));
  return as_millis(number ? time_from_number(*number, {}) : parse_written_time(text, {}));
}

std::string reading(const Converter& with, const char* wanted, std::optional<double> (*read)(std::string_view),
                    const std::string& sql) {
  const std::string identity =
      fmt::format("{} {} {}:{}", wanted, with.misfit != nullptr, with.where.file, with.where.line);
  const auto function = [=, misfit = with.misfit, where = with.where](std::string_view text) {
    const std::optional<double> value = read(text);
    if (!value && misfit != nullptr && !trim(text).empty()) misfit->note(where, text, wanted);
    return value;
  };
  return fmt::format("{}({})", with.engine.text_function(identity, function), sql);
}

}  // namespace

void Misfit::note(const Location& where, std::string_view value, const char* wanted) {
  const std::lock_guard lock{mutex_};
  if (!first_)
    first_.emplace(where, fmt::format("{} is not {}", excerpt(value), wanted),
                   "leave such rows out in the SQL, or give them a <case>");
}

void Misfit::raise() const {
  if (first_) throw Error{*first_};
}

std::string Converter::number(const TypedSql& value) const {
  if (value.type == SqlType::number) return value.sql;
  if (value.type == SqlType::integer || value.type == SqlType::flag) return "CAST(" + value.sql + " AS DOUBLE)";
  return value.type == SqlType::time ? "(" + value.sql + " / 1000)"
                                     : reading(*this, "a number", read_as_number, text(value));
}

std::string Converter::text(const TypedSql& value) const {
  switch (value.type) {
    case SqlType::list:
      throw UsageError{where, "a list stands where one value is needed", "pick one with get(list, index)"};
    case SqlType::number:  // Adding 0 takes the sign from -0.
      return fmt::format(
          R"(regexp_replace(regexp_replace(CAST({} + 0e0 AS VARCHAR), '\.0$', ''), '-?(nan|inf)', 'INF'))", value.sql);
    case SqlType::time:
      return fmt::format("replace(strftime(epoch_ms(CAST({} AS BIGINT)), '%Y-%m-%d %H:%M:%S.%g'), '.000', '')",
                         value.sql);
    default:
      return value.type == SqlType::text ? value.sql : "CAST(" + value.sql + " AS VARCHAR)";
  }
}

std::string Converter::time(const TypedSql& value) const {
  return value.type == SqlType::time ? value.sql : reading(*this, "a time", read_as_time, text(value));
}

std::string Converter::flag(const TypedSql& value) const {
  const std::string test = value.type == SqlType::flag   ? value.sql
                           : value.type == SqlType::text ? "lower(trim(" + value.sql + ")) IN ('true', '1')"
                                                         : number(value) + " <> 0";
  return "coalesce(" + test + ", false)";
}

std::string Converter::index(const TypedSql& value) const {
  const auto whole = [](double at) { return at >= 0 && at < INT32_MAX ? std::optional{std::trunc(at)} : std::nullopt; };
  return fmt::format("CAST({}({}) AS BIGINT)", engine.number_function("index", whole), number(value));
}

std::string Converter::divisor(const TypedSql& value) const {
  return fmt::format("{}({})", engine.number_function("divisor", [](double by) { return by == 0 ? k_no_value : by; }),
                     number(value));
}

TypedSql Converter::to(SqlType type, const TypedSql& value) const {
  if (type == value.type) return value;
  if (type == SqlType::time) return {time(value), type};
  if (type == SqlType::number) return {number(value), type};
  return {text(value), SqlType::text, value.type <= SqlType::number};
}

TypedSql Converter::to(FieldClass type, const TypedSql& value) const {
  if (type == FieldClass::unstated || (type == FieldClass::whole && value.type == SqlType::integer)) return value;
  if (type != FieldClass::whole)
    return to(type == FieldClass::real   ? SqlType::number
              : type == FieldClass::text ? SqlType::text
                                         : SqlType::time,
              value);
  if (value.type != SqlType::text) return {"trunc(" + number(value) + ")", SqlType::number};
  // An identifier of 19 digits must not pass through a DOUBLE.
  return {fmt::format("CASE WHEN regexp_full_match({0}, ' *-?[0-9]+ *') THEN CAST({0} AS HUGEINT) ELSE "
                      "TRY_CAST(trunc({1}) AS HUGEINT) END",
                      value.sql, number(value)),
          SqlType::integer};
}

std::string database_time(Timestamp time) {
  std::string text = replace_all(iso_time(time), "T", " ");
  text.pop_back();
  return text;
}

}  // namespace tidemark
