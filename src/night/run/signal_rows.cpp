#include "night/run/signal_rows.hpp"

#include <fmt/core.h>
#include "measure/profiler/rule_sql.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {

namespace {

std::string joined_labels(const Dataset& data, const Names& columns) {
  Names labels;
  for (const std::string& name : columns) labels.push_back("coalesce(" + data.column(name).label() + ", '')");
  return join(labels, " || chr(31) || ");
}

/// All the rows that share those columns with another.
Suspects repeats_of(const Names& columns, const SuiteMeasurer& measurer, Dataset& data) {
  Suspects suspects =
      breaking(fmt::format("({0}) IN (SELECT {0} FROM {1} AS others WHERE {2} GROUP BY 1 HAVING count(*) > 1)",
                           joined_labels(data, columns), data.rows(), in_period_sql(data, measurer.slicing())),
               0);
  // Each part of the table has its share of them, and none is to blame.
  suspects.reading.clear();
  return suspects;
}

/// By its digest, since the key may be private.
std::optional<Suspects> rows_of_key(const Failure& failure, const SuiteMeasurer& measurer, Dataset& data) {
  if (!data.dialect().calls_back) return std::nullopt;
  Names key;
  for (const Check* check : measurer.selection().checks) {
    if (check->id == failure.id.check) key = check->key_columns();
  }
  const std::string id = data.engine().text_function("text id", [](std::string_view text) { return text_id(text); });
  const Pseudonyms& pseudonyms = measurer.suite().pseudonyms;
  return breaking(
      fmt::format("{}({}) = {}", id, joined_labels(data, key), key_of(failure.id.tags, key, pseudonyms.key())), 0);
}

std::optional<Suspects> rows_of_breach(BreachForm form, const Failure& failure, SuiteMeasurer& measurer,
                                       Dataset& data) {
  for (const Breach& breach : measurer.breaches_of(failure.id.check)) {
    if (breach.form != form || breach.columns != failure.columns || breach.broken != failure.value) continue;
    const std::string offending = measurer.whole_table().offending_rows(data, breach);
    if (offending.empty()) break;
    Suspects suspects = breaking(offending, 0);
    for (const std::string& name : breach.columns) suspects.columns.push_back(&data.column(name));
    return suspects;
  }
  return std::nullopt;
}

Names plain_columns(const Dataset& data) {
  Names names;
  for (const Column& column : data.columns()) {
    if (column.kind() != Kind::other) names.push_back(column.name);
  }
  return names;
}

}  // namespace

std::optional<Suspects> suspects_of_watch(const Failure& failure, SuiteMeasurer& measurer, Dataset& data) {
  const std::optional<SignalKind> kind = SignalMetric::parse(failure.id.metric).kind;
  if (!kind || failure.nature == Nature::news) return std::nullopt;
  if (failure.is_of_key) return rows_of_key(failure, measurer, data);
  if (const std::optional<BreachForm> breach = breach_form_of(kind->name()))
    return rows_of_breach(*breach, failure, measurer, data);
  if (kind->is("repeated_keys")) return repeats_of(failure.columns, measurer, data);
  if (const Names columns = plain_columns(data); kind->is("repeated_rows") && columns.size() == data.columns().size())
    return repeats_of(columns, measurer, data);
  const std::optional<RuleForm> form = rule_form_of(kind->name());
  if (!form) return suspects_of_signal(data, *kind, failure);
  for (const RuleTally& tally : measurer.rules_held(failure.id.check)) {
    if (!tally.is_established() || !tally.rule.is_like(*form, failure.columns)) continue;
    const std::optional<RuleSql> sql = sql_of_rule(data, tally.rule, in_period_sql(data, measurer.slicing()));
    if (!sql) continue;
    Suspects suspects = breaking(sql->offending, failure.upper);
    suspects.columns = sql->columns;
    return suspects;
  }
  return std::nullopt;
}

}  // namespace tidemark
