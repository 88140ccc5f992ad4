// Analyzers of how often each value occurs.

#include <fmt/core.h>

#include <array>

#include "measure/analyzer/analyzer.hpp"
#include "measure/analyzer/sketches.hpp"

namespace tidemark {
namespace {

/// Undefined where there are no values.
Plan from_counts(Binding& with, Needs needs, double (*compute)(const Frequencies&)) {
  return {.frequencies = FrequencyRequest{with.keys(), needs}, .finish = [compute](const State& state) {
            return state.frequencies.rows > 0 ? Measurement::of(compute(state.frequencies))
                                              : Measurement::undefined(k_no_values);
          }};
}

/// BigQuery partitions by no float.
std::string window_key(const Column& column) {
  return !column.dialect->audits && column.stored_type == "DOUBLE" ? column.label() : column.value();
}

/// SQL that holds for a row that shares  its key with another, and SQL for each part of the key being null.
std::pair<std::string, Names> repeated_and_missing(const std::vector<const Column*>& columns) {
  Names values;
  Names missing;
  for (const Column* column : columns) {
    values.push_back(column->dialect->audits ? column->key() : window_key(*column));
    missing.push_back(column->value() + " IS NULL");
  }
  return {fmt::format("count(*) OVER (PARTITION BY {}) > 1", join(values, ", ")), missing};
}

/// For the analyzers that a repeated key offends.
Plan of_repeats(Binding& with, Measurement (*compute)(const Frequencies&)) {
  const auto [repeated, missing] = repeated_and_missing(with.keys());
  return {.frequencies = FrequencyRequest{with.keys()},
          .finish =
              [compute](const State& state) {
                Measurement result = compute(state.frequencies);
                result.broken_rows = static_cast<std::size_t>(state.frequencies.rows - state.frequencies.singles);
                return result;
              },
          .offending = fmt::format("{} AND NOT ({})", repeated, join(missing, " AND ")),
          .offends_by_repeats = true};
}

Plan uniqueness(Binding& with) {
  return of_repeats(with, [](const Frequencies& counts) {
    return counts.rows > 0 ? Measurement::of(counts.singles / counts.rows) : Measurement::undefined(k_no_values);
  });
}

Plan duplicate_row_count(Binding& with) {
  return of_repeats(with, [](const Frequencies& counts) { return Measurement::of(counts.rows - counts.singles); });
}

Plan primary_key(Binding& with) {
  const auto [repeated, missing] = repeated_and_missing(with.keys());
  return {.aggregates = {{Fold::count, "1"}},
          .frequencies = FrequencyRequest{with.keys(), Needs::singles, true},
          .finish =
              [](const State& state) {
                const double rows = state.number(0);
                if (rows == 0) return Measurement::undefined(k_no_rows);
                return Measurement{.value = state.frequencies.singles / rows,
                                   .broken_rows = static_cast<std::size_t>(rows - state.frequencies.singles)};
              },
          .offending = fmt::format("{} OR {}", repeated, join(missing, " OR ")),
          .offends_by_repeats = true};
}

Plan distinctness(Binding& with) {
  return from_counts(with, Needs::groups, [](const Frequencies& counts) { return counts.groups / counts.rows; });
}

Plan unique_value_ratio(Binding& with) {
  return from_counts(with, Needs::singles, [](const Frequencies& counts) { return counts.singles / counts.groups; });
}

Plan entropy(Binding& with) {
  return from_counts(with, Needs::entropy,
                     [](const Frequencies& counts) { return counts.groups == 1 ? 0 : counts.entropy; });
}

Plan count_distinct(Binding& with) {
  return {.frequencies = FrequencyRequest{with.keys(), Needs::groups},
          .finish = [](const State& state) { return Measurement::of(state.frequencies.groups); }};
}

Plan approx_count_distinct(Binding& with) {
  return with.surroundings().portion == Portion::whole ? count_distinct(with) : sketch_distinct(with.key(with.name()));
}

Plan count_distinct_or_null(Binding& with) {
  return {.aggregates = {{Fold::count, fmt::format("CASE WHEN {} IS NULL THEN 1 END", with.key(with.name()).value())}},
          .frequencies = FrequencyRequest{with.keys(), Needs::groups},
          .finish = [](const State& state) {
            return Measurement::of(state.frequencies.groups + (state.number(0) > 0 ? 1 : 0));
          }};
}

Plan mutual_information(Binding& with) {
  return {.query =
              [a = window_key(with.key(with.name(0))), b = window_key(with.key(with.name(1)))](const Scope& scope) {
                return fmt::format(
                    R"(SELECT {0}, sum(n / total * ln(n * total / (na * nb)))
FROM (SELECT {0}, n, sum(n) OVER (PARTITION BY {0}) AS total,
             sum(n) OVER (PARTITION BY {0}, a) AS na, sum(n) OVER (PARTITION BY {0}, b) AS nb
      FROM (SELECT {0}, a, b, CAST(count(*) AS DOUBLE PRECISION) AS n
            FROM (SELECT {0}, {1} AS a, {2} AS b FROM {3}) AS pairs
            WHERE a IS NOT NULL AND b IS NOT NULL GROUP BY {0}, a, b) AS counts) AS margins
GROUP BY {0})",
                    scope.keys, a, b, scope.rows);
              },
          .finish =
              [](const State& state) {
                return state.rows.empty() ? Measurement::undefined(k_no_values)
                                          : Measurement::of(state.rows[0][0].number());
              }};
}

constexpr std::array k_frequency_analyzers{
    Analyzer{"uniqueness", uniqueness},
    Analyzer{"duplicate_row_count", duplicate_row_count},
    Analyzer{"primary_key", primary_key},
    Analyzer{"distinctness", distinctness},
    Analyzer{"unique_value_ratio", unique_value_ratio},
    Analyzer{"entropy", entropy},
    Analyzer{"count_distinct", count_distinct},
    Analyzer{"count_distinct_or_null", count_distinct_or_null},
    Analyzer{"approx_count_distinct", approx_count_distinct, Merges::yes},
    Analyzer{"mutual_information", mutual_information},
};

}  // namespace

std::span<const Analyzer> frequency_analyzers() { return k_frequency_analyzers; }

}  // namespace tidemark
