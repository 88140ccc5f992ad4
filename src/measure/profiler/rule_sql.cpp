#include "measure/profiler/rule_sql.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/call.hpp"
#include "data/database/sql.hpp"
#include "logic/watch/rule_test.hpp"
#include "measure/analyzer/planner.hpp"

namespace tidemark {
namespace {

std::string pattern_of(const std::string& shape) {
  std::string pattern = "^";
  for (auto run = shape.begin(); run != shape.end();) {
    const auto end = std::find_if(run, shape.end(), [&](char c) { return c != *run; });
    pattern += *run == 'A' ? "[A-Za-z]" : *run == '9' ? "[0-9]" : fmt::format("{}{}", *run == ' ' ? "" : "\\", *run);
    if (end - run > 1) pattern += fmt::format("{{{}}}", end - run);
    run = end;
  }
  return pattern + "$";
}

std::optional<std::string> list_of(const std::vector<KnownValue>& values) {
  Names texts;
  for (const KnownValue& known : values) {
    if (known.nights_to_wait > 0) continue;
    if (!known.text) return std::nullopt;
    texts.push_back(quote_argument(*known.text));
  }
  std::ranges::sort(texts);
  return "[" + join(texts, ", ") + "]";
}

/// Of the rules that are a `compliance`. It is null for a row with an empty cell.
std::string predicate_of(const LearntRule& rule) {
  const std::string own = sql_name(rule.columns[0]);
  const std::string text = "CAST(" + own + " AS VARCHAR)";
  Names others;
  for (const std::string& name : std::span{rule.columns}.subspan(1)) others.push_back(sql_name(name));
  switch (rule.form) {
    case RuleForm::whole:
      return fmt::format("{0} = floor({0})", own);
    case RuleForm::one_length:
      return fmt::format("length({}) = {}", text, rule.parameter);
    case RuleForm::one_case:
      return fmt::format("{0} = {1}({0})", text, rule.parameter > 0 ? "upper" : "lower");
    case RuleForm::clean:
      return fmt::format("{0} NOT LIKE ' %' AND {0} NOT LIKE '% ' AND lower({0}) NOT IN ({1})", text,
                         sql_texts(placeholder_words()));
    case RuleForm::ordered:
      return own + " <= " + others[0];
    case RuleForm::sum:
    case RuleForm::product:
      // As fractions, since a database's integers may overflow.
      return fmt::format("abs(1e0 * {} - {}) <= {}", join(others, rule.form == RuleForm::sum ? " + " : " * "), own,
                         fmt::format("{:.6g}", rule.parameter));
    case RuleForm::date_part:
      return fmt::format("{} = extract({} FROM {})", own, date_part_name(static_cast<TimePart>(rule.parameter)),
                         others[0]);
    default:
      return fmt::format("({} IS NULL) = ({} IS NULL)", own, others[0]);
  }
}

RuleSql broken_where(const std::string& offending, const std::vector<const Column*>& columns) {
  return {columns, offending, fmt::format("count(CASE WHEN {} THEN 1 END)", offending)};
}

/// By the test that the sample gets, which needs no more of a known value than its digest.
RuleSql sql_of_text(Dataset& data, const LearntRule& rule, const Column& column) {
  std::string identity = fmt::format("rule {}", rule.id());
  for (const KnownValue& known : rule.values) identity += known.nights_to_wait == 0 ? fmt::format(" {}", known.id) : "";
  const std::string breaks = data.engine().text_function(
      identity, [rule](std::string_view text) { return text_breaks(rule, text) ? 1.0 : 0.0; });
  return broken_where(fmt::format("{}({}) = 1", breaks, column.label()), {&column});
}

RuleSql sql_of_unique(Dataset& data, const Column& column, const std::string& in_period) {
  const std::string key = column.key();
  return {{&column},
          fmt::format("{0} IN (SELECT {0} FROM {1} AS others WHERE {2} GROUP BY 1 HAVING count(*) > 1)", key,
                      data.rows(), in_period),
          fmt::format("count({0}) - count(DISTINCT {0})", key)};
}

/// The shared scan only counts the pairs that are too many.
RuleSql sql_of_settled(Dataset& data, const Column& column, const Column& by, const std::string& in_period) {
  const std::string filled = fmt::format("{} IS NOT NULL AND {} IS NOT NULL", by.cell(), column.cell());
  const std::string pair = by.text() + " || chr(31) || " + column.text();
  const std::string short_pair =
      data.dialect().hashes_any_type ? spell(data.dialect().row_hash, by.cell() + ", " + column.cell()) : pair;
  return {{&column, &by},
          fmt::format("{0} IN (SELECT pair FROM (SELECT min({0}) AS pair, row_number() OVER (PARTITION BY {1} ORDER BY "
                      "count(*) DESC, {2}) AS place FROM {3} AS others WHERE {4} AND {5} GROUP BY {1}, {2}) AS pairs "
                      "WHERE place > 1)",
                      pair, by.cell(), column.cell(), data.rows(), in_period, filled),
          fmt::format("count(DISTINCT CASE WHEN {0} THEN {1} END) - count(DISTINCT CASE WHEN {0} THEN {2} END)", filled,
                      short_pair, by.cell()),
          true};
}

}  // namespace

std::optional<std::string> metric_of_rule(const LearntRule& rule) {
  const std::string own = plain_argument(rule.columns[0]);
  switch (rule.form) {
    case RuleForm::filled:
      return "completeness(" + own + ")";
    case RuleForm::one_sign:
      return fmt::format("in_range({}, {}=0)", own, rule.parameter > 0 ? "min" : "max");
    case RuleForm::in_reach:
    case RuleForm::rising:
      if (!std::isfinite(rule.lower)) return std::nullopt;
      return fmt::format("in_range({}, min={}{})", own, fmt::format("{:.15g}", rule.lower),
                         std::isfinite(rule.upper) ? fmt::format(", max={:.15g}", rule.upper) : "");
    case RuleForm::known_values: {
      const std::optional<std::string> list = list_of(rule.values);
      return list ? std::optional{fmt::format("allowed_values({}, values={})", own, *list)} : std::nullopt;
    }
    case RuleForm::one_shape:
      return fmt::format("pattern_match({}, pattern={}, where={})", own, quote_argument(pattern_of(rule.shape)),
                         quote_argument(sql_name(rule.columns[0]) + " IS NOT NULL"));
    case RuleForm::unique:
      return "uniqueness(" + own + ")";
    case RuleForm::settled:
      return fmt::format(
          "custom_sql(SELECT sum(most) / sum(total) FROM (SELECT max(n) AS most, sum(n) AS total FROM (SELECT {1} AS "
          "settling, count(*) AS n FROM data WHERE {0} IS NOT NULL AND {1} IS NOT NULL GROUP BY {1}, {0}) GROUP BY "
          "settling))",
          sql_name(rule.columns[0]), sql_name(rule.columns[1]));
    default:
      return "compliance(coalesce(" + predicate_of(rule) + ", true))";
  }
}

std::vector<const Column*> columns_of_rule(const Dataset& data, const LearntRule& rule) {
  std::vector<const Column*> columns;
  std::vector<Kind> kinds;
  for (const std::string& name : rule.columns) {
    const Column* column = data.find(name);
    if (column == nullptr || column->kind() == Kind::other) return {};
    columns.push_back(column);
    kinds.push_back(column->kind());
  }
  return fits(rule.form, kinds) ? columns : std::vector<const Column*>{};
}

std::optional<RuleSql> sql_of_rule(Dataset& data, const LearntRule& rule, const std::string& in_period) {
  const std::vector<const Column*> columns = columns_of_rule(data, rule);
  if (columns.empty()) return std::nullopt;
  if (traits_of(rule.form).is_of_text && data.dialect().calls_back) return sql_of_text(data, rule, *columns[0]);
  if (rule.form == RuleForm::unique) return sql_of_unique(data, *columns[0], in_period);
  if (rule.form == RuleForm::settled) return sql_of_settled(data, *columns[0], *columns[1], in_period);
  const std::optional<std::string> metric = metric_of_rule(rule);
  if (!metric) return std::nullopt;
  try {
    Usage settled;
    const Job job = bind_request(data, {Metric::named(*metric)}, {}, settled);
    const std::string offending =
        job.filter.empty() ? job.plan.offending : fmt::format("({}) AND ({})", job.filter, job.plan.offending);
    return broken_where(offending, columns);
  } catch (const Error&) {
    return std::nullopt;  // As for a pattern on numbers that JSON has quoted. The sample is then all that is tested.
  }
}

}  // namespace tidemark
