#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/overloaded.hpp"
#include "config/dqdl/translating.hpp"
#include "data/database/sql.hpp"

namespace tidemark::dqdl {
namespace {

bool is_negative(Comparator comparator) {
  return comparator == Comparator::unequal || comparator == Comparator::not_in || comparator == Comparator::not_between;
}

bool is_membership(Comparator comparator) {
  using enum Comparator;
  return comparator == equal || comparator == unequal || comparator == in || comparator == not_in;
}

bool is_null(const Operand& operand) {
  return std::holds_alternative<Keyword>(operand) && std::get<Keyword>(operand) == Keyword::null;
}

/// Null where the value is.
std::string comparison(const std::string& value, Comparator comparator, const Names& bounds) {
  using enum Comparator;
  static const std::map<Comparator, const char*> k_signs{{equal, "="},    {unequal, "<>"}, {less, "<"},
                                                         {at_most, "<="}, {greater, ">"},  {at_least, ">="}};
  if (comparator == between) return fmt::format("{0} > {1} AND {0} < {2}", value, bounds[0], bounds[1]);
  if (comparator == not_between) return fmt::format("{0} <= {1} OR {0} >= {2}", value, bounds[0], bounds[1]);
  if (k_signs.contains(comparator)) return fmt::format("{} {} {}", value, k_signs.at(comparator), bounds[0]);
  return fmt::format("{} {}IN ({})", value, comparator == not_in ? "NOT " : "", join(bounds, ", "));
}

std::string literal_of(const Formula& formula) {
  return formula.literal.empty() ? exact_number(formula.value({})) : formula.literal;
}

Translation rows_keeping(const Rule& rule, const std::string& predicate, const std::string& statistic) {
  return share_of_rows(rule, metric_for(rule, "compliance", {}, {{"predicate", predicate}}),
                       deequ_name(rule.parameters, statistic));
}

/// The least and greatest of a number that each cell has.
struct Extremes {
  ReportedMetric least;
  ReportedMetric most;
};

/// A bound that moves with history is one on the extremes, and cannot be one on each row.
Translation by_extremes(const Rule& rule, const BoundTest& test, const Extremes& extremes) {
  using enum Comparator;
  if (rule.threshold || is_negative(test.comparator) || test.comparator == in)
    throw rule.condition.value().place.mistake(
        "a bound with last() goes with = < <= > >= or between, and no threshold");
  Translation translation{.reported = {extremes.least, extremes.most}};
  const bool is_between = test.comparator == between;
  if (test.comparator != less && test.comparator != at_most)
    translation.judged.push_back(
        {extremes.least.metric, BoundTest{is_between ? greater : test.comparator, {test.bounds.front()}, test.text}});
  if (test.comparator != greater && test.comparator != at_least)
    translation.judged.push_back(
        {extremes.most.metric, BoundTest{is_between ? less : test.comparator, {test.bounds.back()}, test.text}});
  return translation;
}

Translation numbers_keeping(const Rule& rule, const std::string& value, const std::string& statistic,
                            const Extremes& extremes) {
  using enum Comparator;
  const BoundTest test = bound_of(condition_of(rule));
  if (test.reach() > 0) return by_extremes(rule, test, extremes);
  Names bounds;
  for (const Formula& bound : test.bounds) bounds.push_back(literal_of(bound));
  Translation translation = rows_keeping(rule, comparison(value, test.comparator, bounds), statistic);
  const bool has_both_ends = test.comparator == equal || test.comparator == between;
  if (has_both_ends || test.comparator == greater || test.comparator == at_least)
    translation.reported.push_back(extremes.least);
  if (has_both_ends || test.comparator == less || test.comparator == at_most)
    translation.reported.push_back(extremes.most);
  return translation;
}

std::string day_of(const Moment& moment) {
  if (moment.offset == Millis{}) return "CAST(run_time() AS DATE)";
  return fmt::format("CAST(run_time() + to_milliseconds({}) AS DATE)", moment.offset.count());
}

/// SQL for the calendar day, if the operand is a date or a time of today.
std::optional<std::string> day_in(const Operand& operand) {
  static const RE2 k_date{R"(\d{4}-\d\d-\d\d)"};
  static const RE2 k_time{R"(\d?\d:\d\d( [AP]M)?)"};
  if (const auto* moment = std::get_if<Moment>(&operand)) return day_of(*moment);
  const auto* text = std::get_if<std::string>(&operand);
  if (text != nullptr && RE2::FullMatch(*text, k_date)) return "DATE " + sql_text(*text);
  return text != nullptr && RE2::FullMatch(*text, k_time) ? std::optional{day_of({})} : std::nullopt;
}

/// Nothing unless all operands are days, beside NULL in a list.
std::optional<Translation> days_keeping(const Rule& rule, const Criterion& criterion) {
  Names days;
  bool names_null = false;
  for (const Operand& operand : criterion.operands) {
    const std::optional<std::string> day = day_in(operand);
    if (day) days.push_back(*day);
    names_null = names_null || is_null(operand);
    if (!day && !(is_null(operand) && is_membership(criterion.comparator))) return std::nullopt;
  }
  if (days.empty()) return std::nullopt;
  const std::string column = sql_name(rule.parameters[0]);
  const std::string holds = comparison("TRY_CAST(" + column + " AS DATE)", criterion.comparator, days);
  return rows_keeping(
      rule, is_negative(criterion.comparator) != names_null ? fmt::format("{} IS NULL OR ({})", column, holds) : holds,
      "ColumnValues.Compliance");
}

Translation text_matching(const Rule& rule, const Criterion& criterion) {
  const auto& pattern = std::get<std::string>(criterion.operands[0]);
  if (const RE2 compiled{pattern, RE2::Quiet}; !compiled.ok())
    throw criterion.place.mistake("the pattern is not valid: " + compiled.error(),
                                  "patterns are RE2's, which has no look-around and no back-references");
  return rows_keeping(rule,
                      fmt::format("length({0}) > 0 AND {1}regexp_full_match({0}, {2})", sql_name(rule.parameters[0]),
                                  is_negative(criterion.comparator) ? "NOT " : "", sql_text(pattern)),
                      "PatternMatch");
}

Translation values_among(const Rule& rule, const Criterion& criterion) {
  const auto ignores_case = rule.options.find("ignoreCase");
  Node options =
      Node::Map{{"negate", is_negative(criterion.comparator)},
                {"ignore_case", ignores_case != rule.options.end() && lower(ignores_case->second) == "true"}};
  const UsageError misfit =
      criterion.place.mistake("a list takes strings, fixed numbers, NULL, EMPTY and WHITESPACES_ONLY, or else dates");
  for (const Operand& operand : criterion.operands) {
    std::visit(
        Overloaded{[&](const std::string& text) { options.entry("values").push(replace_all(text, "\\\"", "\"")); },
                   [&](const Amount& amount) {
                     if (amount.unit || amount.formula.reach() > 0) throw UsageError{misfit};
                     options.entry("values").push(literal_of(amount.formula));
                   },
                   [&](const Moment& /*moment*/) { throw UsageError{misfit}; },
                   [&](Keyword keyword) {
                     if (keyword == Keyword::empty) return options.entry("values").push("");
                     options.entry(keyword == Keyword::null ? "or_null" : "or_spaces") = true;
                   }},
        operand);
  }
  return share_of_rows(rule, metric_for(rule, "among", rule.parameters, options.map()),
                       deequ_name(rule.parameters, "ColumnValues.Compliance"));
}

}  // namespace

Translation column_values(const Rule& rule, const Scope& /*scope*/) {
  const Criterion& criterion = condition_of(rule);
  if (criterion.is_pattern) return text_matching(rule, criterion);
  if (std::optional<Translation> of_days = days_keeping(rule, criterion)) return std::move(*of_days);
  const bool equals_number =
      criterion.comparator == Comparator::equal && std::holds_alternative<Amount>(criterion.operands[0]);
  if (is_membership(criterion.comparator) && !equals_number) return values_among(rule, criterion);
  return numbers_keeping(rule, sql_name(rule.parameters[0]), "ColumnValues.Compliance",
                         {{deequ_name(rule.parameters, "Minimum"), metric_for(rule, "minimum", rule.parameters)},
                          {deequ_name(rule.parameters, "Maximum"), metric_for(rule, "maximum", rule.parameters)}});
}

Translation column_length(const Rule& rule, const Scope& /*scope*/) {
  const Node::Map nulls{{"null_behavior", "empty_string"}};
  return numbers_keeping(
      rule, "coalesce(length(" + sql_name(rule.parameters[0]) + "), 0)", "LengthCompliance",
      {{deequ_name(rule.parameters, "MinimumLength"), metric_for(rule, "min_length", rule.parameters, nulls)},
       {deequ_name(rule.parameters, "MaximumLength"), metric_for(rule, "max_length", rule.parameters, nulls)}});
}

Translation column_data_type(const Rule& rule, const Scope& /*scope*/) {
  const Criterion& criterion = condition_of(rule);
  const auto* type = std::get_if<std::string>(criterion.operands.data());
  if (type == nullptr || criterion.is_pattern ||
      (criterion.comparator != Comparator::equal && criterion.comparator != Comparator::unequal))
    throw criterion.place.mistake("ColumnDataType takes = or != and a type", "write it like = \"Integer\"");
  Node::Map options{{"to", replace_all(lower(*type), " ", "")}, {"negate", is_negative(criterion.comparator)}};
  if (rule.options.contains("format")) options.emplace_back("format", rule.options.at("format"));
  return share_of_rows(rule, metric_for(rule, "castable", rule.parameters, options),
                       deequ_name(rule.parameters, "ColumnDataType.Compliance"));
}

Translation data_freshness(const Rule& rule, const Scope& /*scope*/) {
  const Criterion& criterion = condition_of(rule);
  Names hours;
  for (const Operand& operand : criterion.operands) {
    const auto* amount = std::get_if<Amount>(&operand);
    if (amount == nullptr || !amount->unit || amount->formula.reach() > 0)
      throw criterion.place.mistake("DataFreshness takes fixed lengths of time", "write it like <= 24 hours");
    hours.push_back(exact_number(amount->formula.value({}) * static_cast<double>(amount->unit->count()) / 3'600'000));
  }
  const std::string age = fmt::format("round((epoch(run_time()) - epoch(TRY_CAST({} AS TIMESTAMPTZ))) / 3600, 2)",
                                      sql_name(rule.parameters[0]));
  return rows_keeping(rule, comparison(age, criterion.comparator, hours), "DataFreshness.Compliance");
}

}  // namespace tidemark::dqdl
