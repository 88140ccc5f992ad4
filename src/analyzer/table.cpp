// Analyzers of the dataset as a whole.

#include <fmt/core.h>

#include <array>

#include "analyzer/analyzer.hpp"
#include "engine/sql.hpp"
#include "engine/sql_tokens.hpp"
#include "source/layout.hpp"

namespace tidemark {
namespace {

/// Reads no rows. As the state of a part it is its own value, on which the parts must agree.
Plan known(Measurement measurement) {
  return {.finish = [measurement = std::move(measurement)](const State& /*state*/) { return measurement; }};
}

Plan size(Binding& /*with*/) {
  return {.aggregates = {{Fold::count, "1"}},
          .finish = [](const State& state) { return Measurement::of(state.number(0)); }};
}

Plan column_count(Binding& with) { return known(Measurement::of(static_cast<double>(with.data().columns().size()))); }

Plan column_exists(Binding& with) {
  const Dataset& data = with.data();
  return known(Measurement::of(
      data.find(with.name()) != nullptr || data.find(numbered_name(with.name(), 1)) != nullptr ? 1 : 0));
}

Plan schema(Binding& with) {
  Node::Map types;
  // A stored struct's type names its fields already.
  for (const Column& column :
       with.data().format() == Format::json ? with.data().columns_and_fields() : with.data().columns()) {
    const std::string type = with.inspect(column).type();
    types.emplace_back(column.name, type.empty() ? Node{} : Node{type});
  }
  return known(Measurement::of_structure(types));
}

Measurement age_of(double seconds, bool are_dates) {
  const char* remark = seconds < 0 ? "it lies in the future, so its time zone may be wrong and a stall would show late"
                       : are_dates ? "a date without a time of day counts from its midnight"
                                   : "";
  return {.value = seconds, .remark = remark};
}

Plan freshness(Binding& with) {
  const std::int64_t now = to_millis(with.surroundings().now);
  // One row dated 2099 must not keep a stalled table fresh. A day's slack covers clocks and zones.
  const std::int64_t latest = now + k_day.count();
  const std::string time = with.millis(with.name());
  const Column& column = with.data().column(with.name());
  return {.aggregates = {{Fold::max, with.surroundings().of_part
                                         ? time
                                         : fmt::format("CASE WHEN {0} <= {1} THEN {0} END", time, latest)},
                         {Fold::count, column.cell()}},
          .finish =
              [now, are_dates = column.kind() == Kind::time && column.guess.whole](const State& state) {
                if (state.has(0)) return age_of((static_cast<double>(now) - state.number(0)) / 1000, are_dates);
                return Measurement::undefined(state.number(1) > 0 ? "every time is more than a day in the future"
                                                                  : k_no_values);
              },
          .is_current = [latest](const State& state) { return state.number(0) <= static_cast<double>(latest); }};
}

Plan custom_sql(Binding& with) {
  const std::string text{trim(with.metric().option("expression").text())};
  const std::string query = with.sql(text);
  Names visible;
  const Names named = sql_identifiers(lower(query));
  for (const Column& column : with.data().all_columns()) {
    if (column.standing != Standing::own && !is_one_of(lower(column.name), named)) continue;
    visible.push_back(sql_name(column.name));
    // Through * a query can read a column without naming it.
    if (contains(replace_all(text, "(*)", ""), "*")) with.inspect(column, {.as_key = true});
  }
  return {.query =
              [query, columns = join(visible, ", ")](const Scope& scope) {
                const auto on = [&](const std::string& rows) {
                  return sql_double(fmt::format("(WITH data AS (SELECT {} FROM {}) SELECT * FROM {} AS answer)",
                                                columns, rows, query));
                };
                if (!scope.grouped) return fmt::format("SELECT {}, {}", scope.no_keys, on(scope.rows));
                const std::string own_keys = replace_all(scope.keys, "\"tidemark:", "part.\"tidemark:");
                return fmt::format("SELECT {0}, {1} FROM (SELECT DISTINCT {0} FROM {2} UNION ALL SELECT {3}) AS part",
                                   scope.keys,
                                   on(fmt::format("{} WHERE ({}) = ({})", scope.rows, scope.keys, own_keys)),
                                   scope.rows, scope.no_keys);
              },
          .query_is_correlated = true,
          .finish =
              [](const State& state) {
                if (state.rows.empty() || state.rows[0][0].is_null())
                  return Measurement::undefined("the query gave no value");
                return Measurement::of(state.rows[0][0].number());
              }};
}

constexpr std::array k_table_analyzers{
    Analyzer{"size", size, Merges::yes},
    Analyzer{"column_count", column_count, Merges::yes},
    Analyzer{"column_exists", column_exists, Merges::yes},
    Analyzer{"schema", schema, Merges::yes},
    Analyzer{"freshness", freshness, Merges::yes},
    Analyzer{"custom_sql", custom_sql},
};

}  // namespace

std::span<const Analyzer> table_analyzers() { return k_table_analyzers; }

}  // namespace tidemark
