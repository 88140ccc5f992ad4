// Statistics of columns of numbers.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analyzer/analyzer.hpp"
#include "engine/sql.hpp"

namespace tidemark {
namespace {

/// Undefined where the first aggregate found no values.
Plan computed(std::vector<Aggregate> aggregates, double (*compute)(const State&)) {
  return {.aggregates = std::move(aggregates), .finish = [compute](const State& state) {
            return state.has(0) ? Measurement::of(compute(state)) : Measurement::undefined(k_no_values);
          }};
}

double first(const State& state) { return state.number(0); }
double difference(const State& state) { return state.number(0) - state.number(1); }

template <Fold How>
Plan folded(Binding& with) {
  return computed({{How, with.number(with.name())}}, first);
}

Plan range(Binding& with) {
  const std::string x = with.number(with.name());
  return computed({{Fold::max, x}, {Fold::min, x}}, difference);
}

Plan standard_deviation(Binding& with) {
  return computed({{Fold::variance, with.number(with.name())}},
                  [](const State& state) { return std::sqrt(state.number(0)); });
}

Plan zeros_count(Binding& with) {
  return {.aggregates = {{Fold::count, fmt::format("CASE WHEN {} = 0 THEN 1 END", with.any_number(with.name()))}},
          .finish = [](const State& state) { return Measurement::of(state.number(0)); }};
}

Plan correlation(Binding& with) {
  return {.aggregates = {{Fold::correlation, with.number(with.name(0)), with.number(with.name(1))}},
          .finish = [](const State& state) {
            if (state.has(0) && std::isfinite(state.number(0))) return Measurement::of(state.number(0));
            return Measurement::undefined("no rows have both values, or one column is constant");
          }};
}

Plan ratio_of_sums(Binding& with) {
  return {.aggregates = {{Fold::sum, with.number(with.name(0))}, {Fold::sum, with.number(with.name(1))}},
          .finish = [](const State& state) {
            if (!state.has(0) || !state.has(1)) return Measurement::undefined(k_no_values);
            return state.number(1) == 0 ? Measurement::undefined("the second sum is 0")
                                        : Measurement::of(state.number(0) / state.number(1));
          }};
}

template <Fold How>
Plan quantile(Binding& with) {
  return computed({{How, with.number(with.name()), sql_number(with.metric().option("quantile").number())}}, first);
}

Plan interquartile_range(Binding& with) {
  const std::string x = with.number(with.name());
  return computed({{Fold::quantile, x, "0.75"}, {Fold::quantile, x, "0.25"}}, difference);
}

Plan approx_quantiles(Binding& with) {
  Plan plan;
  Names keys;
  for (const Node& position : with.metric().option("quantiles").list()) {
    plan.aggregates.push_back({Fold::data_quantile, with.number(with.name()), sql_number(position.number())});
    keys.push_back(fmt::format("{:#}", position.number()));
  }
  plan.finish = [keys](const State& state) {
    if (!state.has(0)) return Measurement::undefined(k_no_values);
    Node values;
    for (std::size_t i = 0; i < keys.size(); ++i) values.entry(keys[i]) = state.number(i);
    return Measurement::of_structure(values);
  };
  return plan;
}

/// Takes the moments around a mean found first. DuckDB's own are the sample forms, and give no answer near 1e9.
Plan shape(Binding& with, double (*compute)(double m2, double m3, double m4)) {
  return {
      .query =
          [x = with.number(with.name())](const Scope& scope) {
            return fmt::format(
                "WITH centres AS (SELECT {0}, avg({1}) AS \"tidemark:mean\" FROM {2} GROUP BY {0}) "
                "SELECT {0}, max(d) - min(d), avg(d), avg(d * d), avg(d * d * d), avg(d * d * d * d) "
                "FROM (SELECT {0}, {1} - \"tidemark:mean\" AS d FROM {2} JOIN centres USING ({0})) WHERE d IS NOT NULL "
                "GROUP BY {0}",
                scope.keys, x, scope.rows);
          },
      .finish =
          [compute](const State& state) {
            if (state.rows.empty()) return Measurement::undefined(k_no_values);
            const Row& row = state.rows[0];
            if (row[0].number() == 0) return Measurement::of(0);
            // The mean was rounded, so the moments are still off centre by this much.
            const double off = row[1].number();
            const double m2 = row[2].number();
            const double m3 = row[3].number();
            return Measurement::of(compute(m2 - off * off, m3 - 3 * off * m2 + 2 * std::pow(off, 3),
                                           row[4].number() - 4 * off * m3 + 6 * off * off * m2 - 3 * std::pow(off, 4)));
          }};
}

Plan skewness(Binding& with) {
  return shape(with, [](double m2, double m3, double /*m4*/) { return m3 / std::pow(m2, 1.5); });
}

Plan kurtosis(Binding& with) {
  return shape(with, [](double m2, double /*m3*/, double m4) { return m4 / (m2 * m2) - 3; });
}

constexpr std::array k_numeric_analyzers{
    Analyzer{"mean", folded<Fold::mean>},
    Analyzer{"sum", folded<Fold::sum>},
    Analyzer{"minimum", folded<Fold::min>},
    Analyzer{"maximum", folded<Fold::max>},
    Analyzer{"variance", folded<Fold::variance>},
    Analyzer{"range", range},
    Analyzer{"standard_deviation", standard_deviation},
    Analyzer{"skewness", skewness},
    Analyzer{"kurtosis", kurtosis},
    Analyzer{"zeros_count", zeros_count},
    Analyzer{"correlation", correlation},
    Analyzer{"ratio_of_sums", ratio_of_sums},
    Analyzer{"exact_quantile", quantile<Fold::quantile>},
    Analyzer{"approx_quantile", quantile<Fold::data_quantile>},
    Analyzer{"approx_quantiles", approx_quantiles},
    Analyzer{"interquartile_range", interquartile_range},
};

}  // namespace

std::span<const Analyzer> numeric_analyzers() { return k_numeric_analyzers; }

}  // namespace tidemark
