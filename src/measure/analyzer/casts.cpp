// Whether a cell can be read as a type, by the rules of Spark's casts.

#include <fmt/core.h>

#include <array>

#include "data/database/sql.hpp"
#include "measure/analyzer/analyzer.hpp"
#include "measure/analyzer/cell_tests.hpp"

namespace tidemark {
namespace {

std::string fits(const std::string& text, const std::string& pattern) {
  return fmt::format("regexp_full_match({}, {})", text, sql_text(pattern));
}

std::string reads_as(const std::string& value, const std::string& type) {
  return fmt::format("TRY_CAST({} AS {}) IS NOT NULL", value, type);
}

std::string text_casts(const std::string& text, const std::string& type) {
  if (type == "boolean") return fits(text, "(?i)t|true|y|yes|1|f|false|n|no|0");
  if (type == "integer" || type == "long")  // What follows the point is cut off.
    return fits(text, R"([+-]?(\d+\.?\d*|\.\d+))") + " AND " +
           reads_as(fmt::format(R"(regexp_replace(split_part({}, '.', 1), '^([+-]?)', '\10'))", text),
                    type == "long" ? "BIGINT" : "INTEGER");
  if (type == "float" || type == "double")
    return fits(text, R"((?i)[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?[df]?|inf|infinity|nan))");
  if (type != "date" && type != "timestamp")
    return fits(text, R"((?i)[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)") + " AND " + reads_as(text, type);
  const std::string whole = type == "date" ? fmt::format("regexp_extract({}, '^[^ T]*')", text) : text;
  return fmt::format("({} OR {} AND {})", fits(text, R"(\d{4}(-(0?[1-9]|1[0-2]))?)"),
                     fits(text, R"(\d{4}-\d\d?-\d\d?([ T].*)?)"), reads_as(whole, "TIMESTAMP"));
}

std::string casts_to(const Column& column, const std::string& type, const Node& format) {
  const std::string text = fmt::format("trim(CAST({} AS VARCHAR))", column.cell());
  const bool is_of_times = type == "date" || type == "timestamp";
  if (column.kind() == Kind::time && !column.stored_type.empty())
    return is_of_times ? column.cell() + " IS NOT NULL" : "false";
  if (format.is_text()) return has_format(text, format.text());
  if (column.kind() == Kind::boolean && !is_of_times) return column.cell() + " IS NOT NULL";
  if (column.kind() != Kind::number || column.is_quoted_value()) return text_casts(text, type);
  if (type == "date") return "false";
  if (type == "integer" || type == "long")
    return reads_as("trunc(" + column.value() + ")", type == "long" ? "BIGINT" : "INTEGER");
  return type.starts_with("decimal") ? reads_as(column.value(), type) : column.cell() + " IS NOT NULL";
}

Plan castable(Binding& with) {
  const Metric& metric = with.metric();
  const std::string casts = casts_to(with.inspect(with.data().column(with.name()), {.as_key = true}),
                                     lower(metric.option("to").text()), metric.option("format"));
  return share_keeping(fmt::format("{}coalesce({}, false)", metric.option("negate").flag() ? "NOT " : "", casts));
}

constexpr std::array k_cast_analyzers{Analyzer{"castable", castable, Merges::yes, Computes::only_here}};

}  // namespace

std::span<const Analyzer> cast_analyzers() { return k_cast_analyzers; }

}  // namespace tidemark
