// Analyzers that test each row alone.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analyzer/analyzer.hpp"
#include "core/written_time.hpp"
#include "engine/sql.hpp"

namespace tidemark {
namespace {

/// The share of rows for which `rule` holds. Where it is null, it does not.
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

/// For the short forms, in which a missing value is completeness's business and breaks nothing.
Plan share_of_values_keeping(const std::string& value, const std::string& rule) {
  return share_keeping(fmt::format("({} IS NULL OR {})", value, rule));
}

Plan completeness(Binding& with) {
  const std::string cell = with.any(with.name()).cell();
  Plan plan = share_keeping(cell + " IS NOT NULL");
  plan.aggregates[1].of = cell;  // The same count, in the form that the planner may know without reading the column.
  return plan;
}

Plan compliance(Binding& with) { return share_keeping(with.condition(with.metric().option("predicate").text())); }

Plan pattern_match(Binding& with) {
  return share_keeping(with.dialect().finds(with.text(with.name()), with.metric().option("pattern").text()));
}

Plan allowed_values(Binding& with) {
  const Column& column = with.key(with.name());
  Names values;
  for (const Node& value : with.metric().option("values").list()) {
    values.push_back(column.kind() == Kind::boolean ? lower(value.text()) : value.text());
    const double number = parse_number(value.text()).value_or(k_no_value);
    if (column.kind() == Kind::number && std::abs(number) < 1e15) values.push_back(exact_number(number));
  }
  return share_of_values_keeping(column.value(), fmt::format("{0} IN ({2}) OR CAST({1} AS VARCHAR) IN ({2})",
                                                             column.label(), column.cell(), sql_texts(values)));
}

/// A date as the upper bound covers its whole day.
std::string time_bound(const Binding& with, const Node& bound, bool is_upper) {
  if (!bound.is_text() || is_long_integer(bound.text()))
    throw Error{{}, "min and max must both be numbers, or both times"};
  const TimeRange range = parse_given_time(bound.text(), with.data().engine().zone(), with.surroundings().now, {});
  return sql_number(static_cast<double>(to_millis(is_upper ? range.to : range.from)));
}

Plan in_range(Binding& with) {
  const Node& least = with.metric().option("min");
  const Node& most = with.metric().option("max");
  const auto is_time = [](const Node& bound) { return bound.is_text() && !is_long_integer(bound.text()); };
  const bool is_of_times = is_time(least) || is_time(most);
  std::string value = is_of_times ? with.millis(with.name()) : with.any_number(with.name());
  const Column& column = with.any(with.name());
  // Widened bit by bit, a single-precision 19.99 lies below 19.99.
  if (column.stored_type == "FLOAT" && !is_of_times) value = sql_double(column.label());
  const auto test = [&](const Node& bound, bool is_upper) {
    const char* op = is_upper ? " <= " : " >= ";
    if (bound.is_null()) return value + op + sql_number(is_upper ? k_infinity : -k_infinity);
    if (is_of_times) return value + op + time_bound(with, bound, is_upper);
    if (bound.is_number()) return value + op + sql_number(bound.number());
    return column.holds_long_integers() ? column.value() + op + "CAST(" + sql_text(bound.text()) + " AS DECIMAL(38, 0))"
                                        : value + op + sql_number(parse_number(bound.text()).value());
  };
  return share_of_values_keeping(value, test(least, false) + " AND " + test(most, true));
}

Plan whole_match(Binding& with, const char* pattern) {
  // By its label, so that a column of nothing but numbers fails the rule rather than the run.
  const Column& column = with.key(with.name());
  return share_of_values_keeping(column.value(), with.dialect().matches(column.label(), pattern));
}

Plan valid_email(Binding& with) {
  return whole_match(with, R"([^\s@<>(),;:"\[\].]+(\.[^\s@<>(),;:"\[\].]+)*@)"
                           R"(([\p{L}\p{N}]([\p{L}\p{N}-]*[\p{L}\p{N}])?\.)+[\p{L}][\p{L}\p{N}-]+)");
}

Plan valid_url(Binding& with) { return whole_match(with, R"((?i)(https?|ftp)://[^\s/?#.:][^\s/?#]*([/?#]\S*)?)"); }

Plan foreign_key(Binding& with) {
  Dataset& other = with.surroundings().open(with.metric().option("references").text());
  const Node::List& named = with.metric().option("key").list();
  Usage usage;
  std::vector<const Column*> theirs;
  for (std::size_t i = 0; i < with.metric().columns().size(); ++i) {
    theirs.push_back(&other.column(named.empty() ? with.name(i) : named[i].text()));
    usage[theirs.back()->index].as_key = true;
  }
  other.confirm(usage);
  Names selected;
  Names equal;
  Names missing;
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    // Compared as labels, since one stray word makes a column text on one side only.
    const Column& ours = with.key(with.name(i));
    selected.push_back(fmt::format("{} AS \"tidemark:key{}\"", theirs[i]->label(), i));
    equal.push_back(fmt::format("\"tidemark:key{}\" = {}", i, ours.label()));
    missing.push_back(ours.value() + " IS NULL");
  }
  const std::string keys =
      fmt::format("(SELECT DISTINCT {} FROM {} AS referenced) AS known", join(selected, ", "), other.rows());
  Plan plan = share_keeping(
      fmt::format("({} OR EXISTS (SELECT 1 FROM {} WHERE {}))", join(missing, " OR "), keys, join(equal, " AND ")));
  if (with.dialect().tests_subqueries_in_scan) return plan;
  // Elsewhere a subquery within an aggregate is refused, or runs once for each row.
  return by_own_query(std::move(plan), [=](const Scope& scope) {
    return fmt::format(
        "SELECT {0}, count(*), count(CASE WHEN {1} OR \"tidemark:key0\" IS NOT NULL THEN 1 END) FROM {2} LEFT JOIN {3} "
        "ON {4} GROUP BY {0}",
        scope.keys, join(missing, " OR "), scope.rows, keys, join(equal, " AND "));
  });
}

Plan extreme_length(Binding& with, Fold fold) {
  const std::string text = with.text(with.name());
  const std::string nulls = with.metric().option("null_behavior").text();
  return {.aggregates = {{fold,
                          fmt::format(fmt::runtime(nulls == "empty_string" ? "coalesce(length({}), 0)" : "length({})"),
                                      text)},
                         {Fold::count, "1"},
                         {Fold::count, text}},
          .finish = [nulls](const State& state) {
            if (nulls == "fail" && state.number(1) > state.number(2))
              return Measurement::undefined("a value is missing, and null_behavior is fail");
            return state.has(0) ? Measurement::of(state.number(0)) : Measurement::undefined(k_no_values);
          }};
}

Plan min_length(Binding& with) { return extreme_length(with, Fold::min); }
Plan max_length(Binding& with) { return extreme_length(with, Fold::max); }

constexpr std::array k_row_analyzers{
    Analyzer{"completeness", completeness, Merges::yes},   Analyzer{"compliance", compliance, Merges::yes},
    Analyzer{"pattern_match", pattern_match, Merges::yes}, Analyzer{"allowed_values", allowed_values, Merges::yes},
    Analyzer{"in_range", in_range, Merges::yes},           Analyzer{"valid_email", valid_email, Merges::yes},
    Analyzer{"valid_url", valid_url, Merges::yes},         Analyzer{"foreign_key", foreign_key},
    Analyzer{"min_length", min_length, Merges::yes},       Analyzer{"max_length", max_length, Merges::yes},
};

}  // namespace

std::span<const Analyzer> row_analyzers() { return k_row_analyzers; }

}  // namespace tidemark
