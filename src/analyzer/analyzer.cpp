#include "analyzer/analyzer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/sql.hpp"

namespace tidemark {
namespace {

/// The names in a piece of SQL. Keywords and functions are among them, which at worst confirms a column needlessly.
Names identifiers(std::string_view sql) {
  const auto in_name = [](char c) { return is_word(c) || static_cast<unsigned char>(c) >= 0x80; };
  Names names;
  for (std::size_t i = 0; i < sql.size();) {
    const char first = sql[i];
    std::size_t end = i + 1;
    if (first == '\'' || first == '"') {
      while (end < sql.size() && (sql[end] != first || (end + 1 < sql.size() && sql[end + 1] == first)))
        end += sql[end] == first ? 2 : 1;
      if (first == '"') names.push_back(replace_all(sql.substr(i + 1, end - i - 1), "\"\"", "\""));
      ++end;
    } else if (in_name(first)) {
      while (end < sql.size() && in_name(sql[end])) ++end;
      names.emplace_back(sql.substr(i, end - i));
    }
    i = end;
  }
  return names;
}

}  // namespace

Measurement Measurement::of(double value) {
  return std::isfinite(value) ? Measurement{.value = value} : undefined("the result is not a finite number");
}

const Column& Binding::inspect(const Column& column, const Use& use) {
  Use& known = usage_.try_emplace(column.index, use).first->second;
  known.as_value = known.as_value || use.as_value;
  known.as_key = known.as_key || use.as_key;
  known.as_time = known.as_time || use.as_time;
  if (std::ranges::find(used_, &column) == used_.end()) used_.push_back(&column);
  return column;
}

const Column& Binding::take(const std::string& name, const Use& use, Doubt refused) {
  const Column& column = inspect(data_.column(name), use);
  if (column.guess.doubt >= refused) throw data_.wrong_kind(column, "clear");
  return column;
}

const Column& Binding::key(const std::string& name) { return take(name, {.as_key = true}, Doubt::always); }
const Column& Binding::any(const std::string& name) { return take(name, {.as_value = false}, Doubt::always); }

std::vector<const Column*> Binding::keys() {
  std::vector<const Column*> columns;
  for (const std::string& each : metric_.columns()) columns.push_back(&key(each));
  if (!columns.empty()) return columns;
  for (const Column& each : data_.columns()) columns.push_back(&inspect(each, {.as_key = true}));
  return columns;
}

std::string Binding::any_number(const std::string& name) {
  const Column& column = inspect(data_.column(name));
  if (column.kind() == Kind::empty) {
    undefined_ = fmt::format("column {} has no values", excerpt(column.name));
  } else if (column.kind() != Kind::number) {
    throw data_.wrong_kind(column, "numeric");
  }
  return "CAST(" + column.value() + " AS DOUBLE)";
}

std::string Binding::number(const std::string& name) {
  std::string value = any_number(name);
  const Column& column = data_.column(name);
  if (!column.guess.non_finite) return value;
  // Kept from the aggregates, where one NaN would throw and take the other metrics with it.
  non_finite_.push_back(&column);
  return fmt::format("CASE WHEN isfinite({0}) THEN {0} END", value);
}

std::string Binding::text(const std::string& name) {
  const Column& column = key(name);
  if (column.kind() != Kind::text && column.kind() != Kind::empty) throw data_.wrong_kind(column, "text");
  return "CAST(" + column.value() + " AS VARCHAR)";
}

std::string Binding::millis(const std::string& name) {
  return data_.millis(inspect(data_.column(name), {.as_time = true}));
}

std::string Binding::sql(const std::string& fragment) {
  for (const std::string& word : identifiers(fragment)) {
    if (data_.find(word) != nullptr) take(word, {.as_key = true}, Doubt::as_value);
  }
  return sql_fragment(fragment);
}

std::string Binding::condition(const std::string& fragment) {
  const std::string checked = sql(fragment);
  // A file of only a header has no types for year(t) to go by, and no rows to test.
  const bool no_rows = data_.is_small() && std::ranges::all_of(data_.columns(), [](const Column& column) {
                         return column.kind() == Kind::empty;
                       });
  return no_rows && data_.format() == Format::delimited && data_.columns().size() > 1 ? "false" : checked;
}

const Analyzer* find_implementation(const Metric& metric) {
  for (const auto family :
       {row_analyzers(), numeric_analyzers(), frequency_analyzers(), histogram_analyzers(), table_analyzers()}) {
    for (const Analyzer& analyzer : family) {
      if (metric.is(analyzer.type)) return &analyzer;
    }
  }
  return nullptr;
}

}  // namespace tidemark
