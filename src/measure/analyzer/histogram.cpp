// Analyzers whose value is a table of counts.

#include <fmt/core.h>

#include <array>

#include "data/database/sql.hpp"
#include "measure/analyzer/analyzer.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_distribution_steps = 100;
constexpr std::size_t k_distribution_values = 1000;

Node bin(double count, double total) {
  return Node::Map{{"absolute", count}, {"ratio", total == 0 ? 0 : count / total}};
}

/// Rows of label, weight, number of labels and total weight, for the `most` heaviest labels.
std::string heaviest(const Scope& scope, const Dialect& dialect, const std::string& label, const std::string& weight,
                     std::size_t most) {
  return fmt::format(R"(SELECT {0}, label, n, bins, total
FROM (SELECT *, count(*) OVER (PARTITION BY {0}) AS bins, sum(n) OVER (PARTITION BY {0}) AS total,
             row_number() OVER (PARTITION BY {0} ORDER BY n DESC, {5}) AS place
      FROM (SELECT {0}, label, coalesce(CAST(sum(weight) AS DOUBLE PRECISION), 0) AS n
            FROM (SELECT {0}, {1} AS label, {2} AS weight FROM {3}) AS weights
            WHERE label IS NOT NULL GROUP BY {0}, label) AS counts) AS ranked
WHERE place <= {4} ORDER BY place)",
                     scope.keys, label, weight, scope.rows, most, spell(dialect.by_bytes, "label"));
}

Plan histogram(Binding& with) {
  const std::string label = fmt::format("coalesce({}, 'NullValue')", with.key(with.name()).label(true));
  const Node& summed = with.metric().option("sum_column");
  const std::string weight = summed.is_null() ? "1" : with.number(summed.text());
  const auto most = static_cast<std::size_t>(with.metric().option("max_detail_bins").number());
  return {.query = [=, &dialect = with.dialect()](
                       const Scope& scope) { return heaviest(scope, dialect, label, weight, most); },
          .finish =
              [](const State& state) {
                const double bins = state.rows.empty() ? 0 : state.rows[0][2].number();
                const double total = state.rows.empty() ? 0 : state.rows[0][3].number();
                Node::Map values;
                double tail = total;
                for (const Row& row : state.rows) {
                  values.emplace_back(row[0].text(), bin(row[1].number(), total));
                  tail -= row[1].number();
                }
                const bool complete = bins == static_cast<double>(values.size());
                return Measurement::of_structure(
                    Node::Map{{"number_of_bins", bins}, {"tail_count", complete ? 0 : tail}, {"values", values}});
              }};
}

/// Rows are a bin's index and count. Index -1 lies below the edges, and a null index counts nulls.
Measurement binned(std::vector<double> edges, const Table& rows, bool overflow) {
  if (overflow && !edges.empty()) {
    edges.insert(edges.begin(), -k_infinity);
    edges.push_back(k_infinity);
  }
  std::vector<double> counts(edges.empty() ? 0 : edges.size() - 1);
  double total = 0;
  double nulls = 0;
  for (const Row& row : rows) {
    total += row[1].number();
    const double index = row[0].number_or(-2) + (overflow ? 1 : 0);
    if (row[0].is_null()) nulls = row[1].number();
    if (index >= 0 && index < static_cast<double>(counts.size()))
      counts[static_cast<std::size_t>(index)] = row[1].number();
  }
  Node::List bins;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    bins.emplace_back(Node::Map{{"start", edges[i]},
                                {"end", edges[i + 1]},
                                {"frequency", counts[i]},
                                {"ratio", total == 0 ? 0 : counts[i] / total}});
  }
  return Measurement::of_structure(Node::Map{{"number_of_bins", counts.size()}, {"null_count", nulls}, {"bins", bins}});
}

Plan with_edges(const std::string& x, const Node::List& given, bool overflow) {
  std::vector<double> edges;
  std::string index = "CASE";
  for (const Node& edge : given) {
    const char* below = &edge == &given.back() ? "<=" : "<";
    index += fmt::format(" WHEN x {} {} THEN {}", below, sql_number(edge.number()), static_cast<int>(edges.size()) - 1);
    edges.push_back(edge.number());
  }
  index += fmt::format(" WHEN x IS NOT NULL THEN {} END", edges.size() - 1);
  return {.query =
              [=](const Scope& scope) {
                return fmt::format(
                    R"(SELECT {0}, bin, count(*)
FROM (SELECT {0}, CAST({1} AS DOUBLE PRECISION) AS bin FROM (SELECT {0}, {2} AS x FROM {3}) AS numbers) AS binned
GROUP BY {0}, bin)",
                    scope.keys, index, x, scope.rows);
              },
          .finish = [=](const State& state) { return binned(edges, state.rows, overflow); }};
}

Plan with_equal_bins(const std::string& x, double count, bool overflow) {
  return {.query =
              [=](const Scope& scope) {
                // Division can land a value one bin off the edges that are reported, so the edges have the last word.
                return fmt::format(
                    R"(WITH ends AS (
  SELECT {0}, min({1}) AS low, max({1}) AS high, (max({1}) - min({1})) / {3} AS width FROM {2} GROUP BY {0})
SELECT {0}, bin, count(*), min(low), min(high)
FROM (SELECT *, CASE WHEN x IS NULL THEN NULL WHEN width = 0 THEN 0 WHEN x < low + near * width THEN near - 1
                     WHEN near + 1 < {3} AND x >= low + (near + 1) * width THEN near + 1 ELSE near END AS bin
      FROM (SELECT *, least(floor((x - low) / nullif(width, 0)), {3} - 1) AS near
            FROM (SELECT {0}, {1} AS x FROM {2}) AS numbers JOIN ends USING ({0})) AS divided) AS binned
GROUP BY {0}, bin)",
                    scope.keys, x, scope.rows, count);
              },
          .finish =
              [=](const State& state) {
                std::vector<double> edges;
                if (!state.rows.empty() && !state.rows[0][2].is_null()) {
                  const double low = state.rows[0][2].number();
                  const double high = state.rows[0][3].number();
                  for (int i = 0; i < (low == high ? 1 : count); ++i) edges.push_back(low + i * ((high - low) / count));
                  edges.push_back(high);
                }
                return binned(edges, state.rows, overflow);
              }};
}

Plan histogram_binned(Binding& with) {
  const Metric& metric = with.metric();
  const std::string x = with.number(with.name());
  const bool overflow = metric.option("include_overflow_bins").flag();
  return metric.option("edges").is_null() ? with_equal_bins(x, metric.option("bin_count").number(), overflow)
                                          : with_edges(x, metric.option("edges").list(), overflow);
}

Plan data_type(Binding& with) {
  const std::string text = with.inspect(with.data().column(with.name()), {.as_key = true}).label(true);
  const auto matching = [&](const char* pattern) {
    return Aggregate{Fold::count, "CASE WHEN " + with.dialect().matches(text, pattern) + " THEN 1 END"};
  };
  return {.aggregates = {{Fold::count, "1"},
                         {Fold::count, text},
                         matching("true|false"),
                         matching(R"([-+]? ?\d+)"),
                         matching(R"([-+]? ?\d+(\.\d+|(\.\d+)?[eE][-+]?\d+))")},
          .finish = [](const State& state) {
            const double rows = state.number(0);
            const Node::Map values{
                {"Boolean", bin(state.number(2), rows)},
                {"Fractional", bin(state.number(4), rows)},
                {"Integral", bin(state.number(3), rows)},
                {"Unknown", bin(rows - state.number(1), rows)},
                {"String", bin(state.number(1) - state.number(2) - state.number(3) - state.number(4), rows)}};
            return Measurement::of_structure(
                Node::Map{{"number_of_bins", values.size()}, {"tail_count", 0}, {"values", values}});
          }};
}

/// Steps of the cumulative distribution, each a value and the rows since the step before. Few values are kept exactly;
/// many are joined into steps of equal weight.
Plan number_distribution(const std::string& x) {
  return {.query =
              [x](const Scope& scope) {
                return fmt::format(
                    R"(SELECT {0}, max(x) AS highest, sum(n)
FROM (SELECT *, CASE WHEN count(*) OVER (PARTITION BY {0}) <= {2} THEN x
                ELSE ceil(sum(n) OVER (PARTITION BY {0} ORDER BY x ROWS UNBOUNDED PRECEDING) * {2} / sum(n) OVER (PARTITION BY {0})) END AS step
      FROM {1}) AS steps
GROUP BY {0}, step ORDER BY highest)",
                    scope.keys, scope.counts_of(x), k_distribution_steps);
              },
          .finish =
              [](const State& state) {
                if (state.rows.empty()) return Measurement::undefined(k_no_values);
                double total = 0;
                for (const Row& row : state.rows) total += row[1].number();
                return Measurement::of_structure(
                    Node::Map{{"count", total}, {"steps", Node::List{state.rows.begin(), state.rows.end()}}});
              }};
}

Plan distribution(Binding& with) {
  const Column& column = with.key(with.name());
  if (column.kind() == Kind::number) return number_distribution(with.number(with.name()));
  return {.query = [label = column.label(), &dialect = with.dialect()](
                       const Scope& scope) { return heaviest(scope, dialect, label, "1", k_distribution_values); },
          .finish =
              [](const State& state) {
                if (state.rows.empty()) return Measurement::undefined(k_no_values);
                Node::Map values;
                for (const Row& row : state.rows) values.emplace_back(row[0].text(), row[1]);
                return Measurement::of_structure(Node::Map{{"count", state.rows[0][3]}, {"values", values}});
              }};
}

constexpr std::array k_histogram_analyzers{
    Analyzer{"histogram", histogram},
    Analyzer{"histogram_binned", histogram_binned},
    Analyzer{"data_type", data_type},
    Analyzer{"distribution", distribution},
};

}  // namespace

std::span<const Analyzer> histogram_analyzers() { return k_histogram_analyzers; }

}  // namespace tidemark
