// Analyzers that test each row alone.

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/written_time.hpp"
#include "data/database/sql.hpp"
#include "data/files/written_number.hpp"
#include "measure/analyzer/analyzer.hpp"
#include "measure/analyzer/cell_tests.hpp"

namespace tidemark {
namespace {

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
  return share_of_values_keeping(column.value(), is_listed(column, with.metric().option("values").list(), false));
}

Plan among(Binding& with) {
  const Column& column = with.key(with.name());
  const auto option = [&](const char* name) -> const Node& { return with.metric().option(name); };
  Names tests{"false"};
  if (!option("values").is_null())
    tests.push_back(is_listed(column, option("values").list(), option("ignore_case").flag()));
  if (option("or_null").flag()) tests.push_back(column.cell() + " IS NULL");
  if (option("or_spaces").flag()) tests.push_back(with.dialect().matches(column.label(), " +"));
  return share_keeping(
      fmt::format("{}coalesce({}, false)", option("negate").flag() ? "NOT " : "", join(tests, " OR ")));
}

/// A date as the upper bound covers its whole day.
std::string time_bound(const Binding& with, const Node& bound, bool is_its_end) {
  if (!bound.is_text() || is_long_integer(bound.text()))
    throw Error{{}, "min and max must both be numbers, or both times"};
  const TimeRange range = parse_given_time(bound.text(), with.data().engine().zone(), with.surroundings().now, {});
  return sql_number(static_cast<double>(to_millis(is_its_end ? range.to : range.from)));
}

/// For a column of numbers with some words among them, each of which is then out of any range. Empty for any other.
std::string number_or_null(Binding& with) {
  const Column& column = with.any(with.name());
  const bool has_words =
      column.kind() == Kind::text && column.guess.leaning == Kind::number && column.guess.doubt == Doubt::none;
  if (!has_words) return {};
  const char decimal = with.data().source().reading.decimal == ',' ? ',' : '.';
  const auto read = [decimal](std::string_view text) {
    const std::optional<double> plain = decimal == '.' ? parse_number(text) : std::nullopt;
    return plain ? plain : parse_written_number(text, decimal);
  };
  return fmt::format("{}({})", with.data().engine().text_function(std::string{"number or word "} + decimal, read),
                     column.cell());
}

Plan in_range(Binding& with) {
  const Node& least = with.metric().option("min");
  const Node& most = with.metric().option("max");
  const auto is_time = [](const Node& bound) { return bound.is_text() && !is_long_integer(bound.text()); };
  const bool is_of_times = is_time(least) || is_time(most);
  const std::string among_words = is_of_times ? "" : number_or_null(with);
  std::string value = is_of_times           ? with.millis(with.name())
                      : among_words.empty() ? with.any_number(with.name())
                                            : among_words;
  const Column& column = with.any(with.name());
  // Widened bit by bit, a single-precision 19.99 lies below 19.99.
  if (column.stored_type == "FLOAT" && !is_of_times) value = sql_double(column.label());
  const auto test = [&](const Node& bound, bool is_upper) {
    const bool is_exclusive = !bound.is_null() && with.metric().option("exclusive").flag();
    const std::string op = std::string{is_upper ? " <" : " >"} + (is_exclusive ? " " : "= ");
    if (bound.is_null()) return value + op + sql_number(is_upper ? k_infinity : -k_infinity);
    if (is_of_times) return value + op + time_bound(with, bound, is_upper != is_exclusive);
    if (bound.is_number()) return value + op + sql_number(bound.number());
    return column.holds_long_integers() ? column.value() + op + "CAST(" + sql_text(bound.text()) + " AS DECIMAL(38, 0))"
                                        : value + op + sql_number(parse_number(bound.text()).value());
  };
  return share_of_values_keeping(among_words.empty() ? value : column.cell(),
                                 test(least, false) + " AND " + test(most, true));
}

Plan whole_match(Binding& with, const char* pattern) {
  // By its label, so that a column of nothing but numbers fails the rule rather than the run.
  const Column& column = with.key(with.name());
  return share_of_values_keeping(column.value(), with.dialect().matches(column.label(), pattern));
}

Plan valid_email(Binding& with) { return whole_match(with, k_email_pattern); }

Plan valid_url(Binding& with) { return whole_match(with, R"((?i)(https?|ftp)://[^\s/?#.:][^\s/?#]*([/?#]\S*)?)"); }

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
    Analyzer{"valid_url", valid_url, Merges::yes},         Analyzer{"among", among, Merges::yes},
    Analyzer{"min_length", min_length, Merges::yes},       Analyzer{"max_length", max_length, Merges::yes},
};

}  // namespace

std::span<const Analyzer> row_analyzers() { return k_row_analyzers; }

}  // namespace tidemark
