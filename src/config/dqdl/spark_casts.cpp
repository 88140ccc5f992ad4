#include "config/dqdl/spark_casts.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace tidemark::dqdl {
namespace {

// Each of these is about `it`, and binds whatever its type is.
constexpr const char* k_seconds = "if(typeof(it) LIKE 'TIMESTAMP%', epoch(TRY_CAST(it AS TIMESTAMPTZ)), NULL)";
constexpr const char* k_part_of_a_date = "try_strptime(trim(CAST(it AS VARCHAR)), ['%Y-%m', '%Y'])";
constexpr const char* k_time_of_seconds = "TRY(to_timestamp(TRY_CAST(it AS DOUBLE)))";

/// So that the value stands in the SQL once, however deeply casts are nested.
std::string about(const std::string& value, const std::string& sql) {
  return fmt::format("list_transform([{}], lambda it: {})[1]", value, sql);
}

}  // namespace

std::string spark_cast(const std::string& value, const std::string& type) {
  const std::string name = lower(trim(type.substr(0, type.find('('))));
  if (is_one_of(name, {"int", "integer", "bigint", "long", "smallint", "short", "tinyint", "byte"}))
    return about(
        value,
        fmt::format("TRY_CAST(coalesce(trunc(TRY_CAST(it AS DECIMAL(38, 12))), CAST(floor({}) AS BIGINT)) AS {})",
                    k_seconds, name == "byte" ? "tinyint" : type));
  if (is_one_of(name, {"double", "float", "real", "decimal", "numeric", "dec"})) {
    const bool is_bare_decimal = !contains(type, "(") && is_one_of(name, {"decimal", "numeric", "dec"});
    return about(value, fmt::format("coalesce(TRY_CAST(it AS {0}), TRY_CAST({1} AS {0}))",
                                    is_bare_decimal ? "DECIMAL(10, 0)" : type, k_seconds));
  }
  if (name == "date" || name == "timestamp")
    return about(
        value,
        fmt::format("coalesce(TRY_CAST(it AS {0}), if(typeof(it) = 'VARCHAR', CAST({1} AS {0}), CAST({2} AS {0})))",
                    type, k_part_of_a_date, name == "date" ? "NULL" : k_time_of_seconds));
  return fmt::format("TRY_CAST({} AS {})", value, type);
}

}  // namespace tidemark::dqdl
