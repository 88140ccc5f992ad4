// Statistics of columns of numbers.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "data/database/sql.hpp"
#include "measure/analyzer/analyzer.hpp"
#include "measure/analyzer/sketches.hpp"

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

template <Fold Which>
Plan extreme(Binding& with) {
  const std::string x = with.number(with.name());
  const Column& column = with.data().column(with.name());
  // Integers compare several times faster than doubles, among which NaN has its place.
  return computed({{Which, column.guess.whole && !column.stored_type.empty() ? column.value() : x}}, first);
}

/// A database's decimals have an unknown scale, and may be NaN.
bool adds_exactly(const Column& column) { return column.holds_long_integers() && column.stored_type != "DECIMAL"; }

Plan sum(Binding& with) {
  const std::string x = with.number(with.name());
  const Column& column = with.data().column(with.name());
  return computed({adds_exactly(column) ? Aggregate{Fold::exact_sum, column.value()} : Aggregate{Fold::sum, x}}, first);
}

bool has_exact_ends(const State& state) {
  return std::max(std::abs(state.number(0)), std::abs(state.number(1))) < k_exact_limit;
}

Plan range(Binding& with) {
  const std::string x = with.number(with.name());
  const Column& column = with.data().column(with.name());
  // There are three in either case, so that the states of all files are alike.
  Plan plan =
      adds_exactly(column)
          ? computed({{Fold::max, x}, {Fold::min, x}, {Fold::exact_range, column.value()}},
                     [](const State& state) { return has_exact_ends(state) ? difference(state) : state.number(2); })
          : computed({{Fold::max, x}, {Fold::min, x}, {Fold::max, x}}, difference);
  plan.is_current = has_exact_ends;
  return plan;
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
  const std::string x = with.number(with.name(0));
  const std::string y = with.number(with.name(1));
  Plan plan{.aggregates = {{Fold::correlation, x, y}},
            .finish = [tells_apart = with.dialect().audits](const State& state) {
              if (state.has(0) && std::isfinite(state.number(0))) return Measurement::of(state.number(0));
              return Measurement{.reason = "no rows have both values, or one column is constant",
                                 .wants_rows = tells_apart && !state.has(0)};
            }};
  if (with.dialect().correlation != nullptr) return plan;
  return by_own_query(std::move(plan), [x, y](const Scope& scope) {
    return fmt::format(
        R"(SELECT {0}, CASE WHEN min(x) < max(x) AND min(y) < max(y) THEN sum(x * y) / sqrt(sum(x * x)) / sqrt(sum(y * y)) END
FROM (SELECT {0}, {1} - avg({1}) OVER (PARTITION BY {0}) AS x, {2} - avg({2}) OVER (PARTITION BY {0}) AS y
      FROM {3} WHERE {1} + {2} IS NOT NULL) AS centred
GROUP BY {0})",
        scope.keys, x, y, scope.rows);
  });
}

Plan ratio_of_sums(Binding& with) {
  return {.aggregates = {{Fold::sum, with.number(with.name(0))}, {Fold::sum, with.number(with.name(1))}},
          .finish = [](const State& state) {
            if (!state.has(0) || !state.has(1)) return Measurement::undefined(k_no_values);
            return state.number(1) == 0 ? Measurement::undefined("the second sum is 0")
                                        : Measurement::of(state.number(0) / state.number(1));
          }};
}

/// For a plan of one number's quantiles. An engine that has only sketches finds the exact ones by counting.
Plan exactly(const Binding& with, Plan plan) {
  if (with.dialect().quantile != nullptr) return plan;
  Names values;
  const auto ranked = [](const std::string& rank) { return "min(CASE WHEN upto > " + rank + " THEN x END)"; };
  for (const Aggregate& wanted : plan.aggregates) {
    const std::string rank = wanted.with + " * (total - 1)";
    values.push_back(wanted.fold == Fold::data_quantile
                         ? ranked(fmt::format("total - floor(total - {} * total) - 1", wanted.with))
                         : fmt::format("{0} + min({2} - floor({2})) * ({1} - {0})", ranked("floor(" + rank + ")"),
                                       ranked("ceil(" + rank + ")"), rank));
  }
  const auto query = [values, x = plan.aggregates[0].of](const Scope& scope) {
    return fmt::format(
        "SELECT {0}, {1} FROM (SELECT *, sum(n) OVER (PARTITION BY {0} ORDER BY x ROWS UNBOUNDED PRECEDING) AS upto, "
        "sum(n) OVER (PARTITION BY {0}) AS total FROM {2}) AS ranks GROUP BY {0}",
        scope.keys, join(values, ", "), scope.counts_of(x));
  };
  return by_own_query(std::move(plan), query);
}

Plan exact_quantile(Binding& with) {
  return exactly(
      with,
      computed({{Fold::quantile, with.number(with.name()), sql_number(with.metric().option("quantile").number())}},
               first));
}

/// Exact, unless it is for the states of single files. `finish` gets a cell for each position.
Plan data_quantiles(Binding& with, const std::vector<double>& positions,
                    std::function<Measurement(const State&)> finish) {
  const std::string x = with.number(with.name());
  if (with.surroundings().portion != Portion::whole)
    return sketch_quantiles(x, positions, with.metric().option("relative_error").number(), std::move(finish));
  Plan plan{.finish = std::move(finish)};
  for (const double position : positions) plan.aggregates.push_back({Fold::data_quantile, x, sql_number(position)});
  return exactly(with, std::move(plan));
}

Plan approx_quantile(Binding& with) {
  return data_quantiles(with, {with.metric().option("quantile").number()}, computed({}, first).finish);
}

Plan interquartile_range(Binding& with) {
  const std::string x = with.number(with.name());
  return exactly(with, computed({{Fold::quantile, x, "0.75"}, {Fold::quantile, x, "0.25"}}, difference));
}

Plan approx_quantiles(Binding& with) {
  std::vector<double> positions;
  for (const Node& position : with.metric().option("quantiles").list()) positions.push_back(position.number());
  return data_quantiles(with, positions, [positions](const State& state) {
    if (!state.has(0)) return Measurement::undefined(k_no_values);
    Node values;
    for (std::size_t i = 0; i < positions.size(); ++i)
      values.entry(fmt::format("{:#}", positions[i])) = state.number(i);
    return Measurement::of_structure(values);
  });
}

/// Each row is some of the values: their number, extremes and a centre, and the mean of each power of their distance
/// from it. Gives the second to the fourth moment of them all.
std::array<double, 3> central_moments(const Table& parts) {
  // Counted from the first centre, since a mean near 1e9 has no digits left for what the rounding of a centre lost.
  const auto offset = [&](const Row& part) { return part[3].number() - parts[0][3].number(); };
  double count = 0;
  double total = 0;
  for (const Row& part : parts) {
    count += part[0].number();
    total += part[0].number() * (offset(part) + part[4].number());
  }
  std::array<double, 3> moments{};
  for (const Row& part : parts) {
    const double s = offset(part) - total / count;
    const auto [m1, m2, m3, m4] = std::array{part[4].number(), part[5].number(), part[6].number(), part[7].number()};
    const double share = part[0].number() / count;
    moments[0] += share * (m2 + s * (2 * m1 + s));
    moments[1] += share * (m3 + s * (3 * m2 + s * (3 * m1 + s)));
    moments[2] += share * (m4 + s * (4 * m3 + s * (6 * m2 + s * (4 * m1 + s))));
  }
  return moments;
}

/// Takes the moments around a mean found first. DuckDB's own are the sample forms, and give no answer near 1e9.
Plan shape(Binding& with, double (*compute)(double m2, double m3, double m4)) {
  const auto query = [x = with.number(with.name())](const Scope& scope) {
    return fmt::format(R"(WITH centres AS (SELECT {0}, avg({1}) AS centre FROM {2} GROUP BY {0})
SELECT {0}, count(*), min(x), max(x), min(centre), avg(d), avg(d * d), avg(d * d * d), avg(d * d * d * d)
FROM (SELECT *, x - centre AS d FROM (SELECT {0}, {1} AS x FROM {2}) AS numbers JOIN centres USING ({0})) AS distances
WHERE x IS NOT NULL GROUP BY {0})",
                       scope.keys, x, scope.rows);
  };
  return {.query = query, .finish = [compute](const State& state) {
            if (state.rows.empty()) return Measurement::undefined(k_no_values);
            const Node& one = state.rows[0][1];
            if (std::ranges::all_of(state.rows, [&](const Row& part) { return part[1] == one && part[2] == one; }))
              return Measurement::of(0);
            return Measurement::of(std::apply(compute, central_moments(state.rows)));
          }};
}

Plan skewness(Binding& with) {
  return shape(with, [](double m2, double m3, double /*m4*/) { return m3 / std::pow(m2, 1.5); });
}

Plan kurtosis(Binding& with) {
  return shape(with, [](double m2, double /*m3*/, double m4) { return m4 / (m2 * m2) - 3; });
}

constexpr std::array k_numeric_analyzers{
    Analyzer{"mean", folded<Fold::mean>, Merges::yes},
    Analyzer{"sum", sum, Merges::yes},
    Analyzer{"minimum", extreme<Fold::min>, Merges::yes},
    Analyzer{"maximum", extreme<Fold::max>, Merges::yes},
    Analyzer{"variance", folded<Fold::variance>, Merges::yes},
    Analyzer{"range", range, Merges::yes},
    Analyzer{"standard_deviation", standard_deviation, Merges::yes},
    Analyzer{"skewness", skewness, Merges::yes},
    Analyzer{"kurtosis", kurtosis, Merges::yes},
    Analyzer{"zeros_count", zeros_count, Merges::yes},
    Analyzer{"correlation", correlation, Merges::yes},
    Analyzer{"ratio_of_sums", ratio_of_sums, Merges::yes},
    Analyzer{"exact_quantile", exact_quantile},
    Analyzer{"approx_quantile", approx_quantile, Merges::yes},
    Analyzer{"approx_quantiles", approx_quantiles, Merges::yes},
    Analyzer{"interquartile_range", interquartile_range},
};

}  // namespace

std::span<const Analyzer> numeric_analyzers() { return k_numeric_analyzers; }

}  // namespace tidemark
