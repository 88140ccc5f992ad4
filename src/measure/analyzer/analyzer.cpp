#include "measure/analyzer/analyzer.hpp"
#include "data/database/sql.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tidemark {

Measurement Measurement::of(double value) {
  return std::isfinite(value) ? Measurement{.value = value} : undefined("the result is not a finite number");
}

std::string Scope::counts_of(const std::string& number) const {
  return fmt::format(
      "(SELECT {0}, x, CAST(count(*) AS DOUBLE PRECISION) AS n FROM (SELECT {0}, {1} AS x FROM {2}) AS numbers "
      "WHERE x IS NOT NULL GROUP BY {0}, x) AS counts",
      keys, number, rows);
}

Plan share_keeping(const std::string& rule) {
  return {.aggregates = {{Fold::count, "1"}, {Fold::count, "CASE WHEN " + rule + " THEN 1 END"}},
          .finish =
              [](const State& state) {
                if (state.number(0) == 0) return Measurement::undefined(k_no_rows);
                return Measurement{.value = state.number(1) / state.number(0),
                                   .broken_rows = static_cast<std::size_t>(state.number(0) - state.number(1))};
              },
          .offending = "NOT coalesce(" + rule + ", false)"};
}

Plan by_own_query(Plan plan, std::function<std::string(const Scope&)> query) {
  return {.query = std::move(query), .finish = [finish = std::move(plan.finish)](const State& state) {
            return finish({.cells = state.rows.empty() ? Row{} : state.rows[0]});
          }};
}

std::vector<const Column*> Binding::keys() {
  std::vector<const Column*> columns;
  for (const std::string& each : metric_.columns()) columns.push_back(&key(each));
  if (!columns.empty()) return columns;
  for (const Column& each : data().columns()) columns.push_back(&inspect(each, {.as_key = true}));
  return columns;
}

std::string Binding::any_number(const std::string& name) {
  const Column& column = inspect(data().column(name));
  if (column.kind() == Kind::empty) {
    undefined_ = fmt::format("column {} has no values", excerpt(column.name));
  } else if (column.kind() != Kind::number) {
    throw data().wrong_kind(column, "numeric");
  }
  return sql_double(column.value());
}

std::string Binding::number(const std::string& name) {
  std::string value = any_number(name);
  const Column& column = data().column(name);
  if (!column.guess.non_finite) return value;
  // Kept from the aggregates, where one NaN would throw and take the other metrics with it.
  non_finite_.push_back(&column);
  return fmt::format("CASE WHEN {} THEN {} END", dialect().is_finite(value), value);
}

std::string Binding::text(const std::string& name) {
  const Column& column = key(name);
  if (column.is_compared_as_text()) return column.cell();
  if (column.kind() != Kind::text && column.kind() != Kind::empty) throw data().wrong_kind(column, "text");
  return "CAST(" + column.value() + " AS VARCHAR)";
}

const Analyzer* find_implementation(const Metric& metric) {
  for (const auto family : {row_analyzers(), numeric_analyzers(), frequency_analyzers(), histogram_analyzers(),
                            table_analyzers(), across_analyzers(), cast_analyzers(), offence_analyzers()}) {
    for (const Analyzer& analyzer : family) {
      if (metric.is(analyzer.type)) return &analyzer;
    }
  }
  return nullptr;
}

}  // namespace tidemark
