#include "night/run/signal_rows.hpp"

#include "measure/profiler/rule_sql.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {

std::optional<Suspects> suspects_of_watch(const Failure& failure, const SuiteMeasurer& measurer, Dataset& data) {
  const std::optional<SignalKind> kind = SignalMetric::parse(failure.id.metric).kind;
  if (!kind || failure.nature == Nature::news) return std::nullopt;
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
