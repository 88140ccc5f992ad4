#include "night/rollup/operators.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tidemark {
namespace {

TypedSql choose(std::span<const TypedSql> arguments, const Converter& as) {
  const auto is_value = [&](std::size_t i) { return i % 2 == 1 || i + 1 == arguments.size(); };
  TypedSql result{"CASE WHEN false THEN NULL", arguments.back().type};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const SqlType type = arguments[i].type;
    if (is_value(i) && type != result.type)
      result.type = std::max(type, result.type) <= SqlType::number ? SqlType::number : SqlType::text;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!is_value(i)) {
      result.sql += " WHEN " + as.flag(arguments[i]);
      continue;
    }
    const TypedSql value = as.to(result.type, arguments[i]);
    result.sql += (i % 2 == 1 ? " THEN " : " ELSE ") + value.sql;
    result.numeric = result.numeric || value.numeric;
  }
  result.sql += " END";
  return result;
}

TypedSql compare(const std::string& word, const TypedSql& left, const TypedSql& right, bool arithmetic,
                 const Converter& as) {
  const auto either = [&](SqlType type) { return left.type == type || right.type == type; };
  SqlType type = arithmetic || either(SqlType::number) || either(SqlType::integer) ? SqlType::number : SqlType::text;
  if (left.type == SqlType::integer && right.type == SqlType::integer) type = SqlType::integer;
  if (either(SqlType::time)) type = SqlType::time;
  // A missing value differs from any other, so that != does not drop its row.
  const std::string spelt = word == "==" ? "IS NOT DISTINCT FROM" : word == "!=" ? "IS DISTINCT FROM" : word;
  return {fmt::format("({} {} {})", as.to(type, left).sql, spelt, as.to(type, right).sql), SqlType::flag};
}

TypedSql calculate(const std::string& word, const TypedSql& left, const TypedSql& right, bool arithmetic,
                   const Converter& as) {
  if (word == "+" && !arithmetic && (left.type == SqlType::text || right.type == SqlType::text))
    return {fmt::format("({} || {})", as.text(left), as.text(right)), SqlType::text};
  if ((word == "+" || word == "-") && left.type == SqlType::integer && right.type == SqlType::integer)
    return {fmt::format("(CAST({} AS HUGEINT) {} {})", left.sql, word, right.sql), SqlType::integer};
  return {fmt::format("({} {} {})", as.number(left), word,
                      word == "/" || word == "%" ? as.divisor(right) : as.number(right)),
          SqlType::number};
}

}  // namespace

TypedSql apply_operator(const std::string& word, std::span<const TypedSql> arguments, bool arithmetic,
                        const Converter& as) {
  const TypedSql& first = arguments[0];
  if (word == "case") return choose(arguments, as);
  if (word == "expr")
    return first.type == SqlType::text || first.type == SqlType::list ? as.to(SqlType::number, first) : first;
  if (word == "!") return {"(NOT " + as.flag(first) + ")", SqlType::flag};
  if (arguments.size() == 1) return calculate(word, {"0", SqlType::integer}, first, true, as);
  const TypedSql& second = arguments[1];
  // Through CASE, which alone is sure not to evaluate what the left side guards.
  if (word == "&&")
    return {fmt::format("CASE WHEN {} THEN {} ELSE false END", as.flag(first), as.flag(second)), SqlType::flag};
  if (word == "||")
    return {fmt::format("CASE WHEN {} THEN true ELSE {} END", as.flag(first), as.flag(second)), SqlType::flag};
  if (word == "substr")
    return {fmt::format("substring({}, {} + 1, {})", as.text(first), as.index(second), as.index(arguments[2])),
            SqlType::text};
  if (word == "minioffset")
    return {fmt::format("({} + round(60000 * {}))", as.time(first), as.number(second)), SqlType::time};
  if (word != "get") return (contains("+-*/%", word) ? calculate : compare)(word, first, second, arithmetic, as);
  if (first.type != SqlType::list)
    throw UsageError{as.where, "get needs a list", "make one with split(text, separator)"};
  return {fmt::format("list_extract({}, {} + 1)", first.sql, as.index(second)), SqlType::text};
}

TypedSql apply_aggregate(const std::string& word, const TypedSql& argument, FieldClass wanted, const Converter& as) {
  if (word == "count") return {"count(" + argument.sql + ")", SqlType::integer};
  if (word == "avg") return {"favg(" + as.number(argument) + ")", SqlType::number};
  if (argument.type == SqlType::integer) return {word + "(" + argument.sql + ")", SqlType::integer};
  if (word == "sum") return {"fsum(" + as.number(argument) + ")", SqlType::number};
  if (argument.type == SqlType::text &&
      wanted == FieldClass::text) {  // By value where it is a number, or 9 would beat 10.
    const std::string order =
        fmt::format("({}, {})", Converter{as.engine, nullptr, as.where}.number(argument), argument.sql);
    return {fmt::format("arg_{}({}, {})", word, argument.sql, order), SqlType::text, argument.numeric};
  }
  const TypedSql value =
      as.to(argument.type == SqlType::time || wanted == FieldClass::time ? SqlType::time : SqlType::number, argument);
  return {word + "(" + value.sql + ")", value.type};
}

}  // namespace tidemark
