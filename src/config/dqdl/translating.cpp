#include "config/dqdl/translating.hpp"

#include <cmath>

#include "config/dqdl/spark_sql.hpp"

namespace tidemark::dqdl {

Metric metric_for(const Rule& rule, const std::string& type, const Names& columns, Node::Map options) {
  options.emplace_back("type", type);
  options.emplace_back("columns", Node::List{columns.begin(), columns.end()});
  if (!trim(rule.where).empty()) options.emplace_back("where", from_spark_sql(rule.where));
  const Node mapping{std::move(options)};
  try {
    return Metric::parse({mapping, "", rule.type});
  } catch (const UsageError& mistake) {
    throw rule.place.mistake(mistake.what());
  }
}

std::string deequ_name(const Names& columns, const std::string& statistic) {
  if (columns.empty()) return "Dataset.*." + statistic;
  return (columns.size() == 1 ? "Column." : "Multicolumn.") + join(columns, ",") + "." + statistic;
}

const Criterion& condition_of(const Rule& rule) {
  if (!rule.condition) throw rule.place.mistake(rule.type + " needs a condition", "add one, such as > 0");
  return *rule.condition;
}

BoundTest bound_of(const Criterion& criterion) {
  BoundTest test{criterion.comparator, {}, criterion.text};
  for (const Operand& operand : criterion.operands) {
    const auto* amount = std::get_if<Amount>(&operand);
    if (amount == nullptr || amount->unit) throw criterion.place.mistake("this condition takes plain numbers");
    if (amount->formula.reach() == 0 && !std::isfinite(amount->formula.value({})))
      throw criterion.place.mistake("this bound is no finite number");
    test.bounds.push_back(amount->formula);
  }
  return test;
}

BoundTest is_one() { return {Comparator::equal, {{.number = 1}}, "= 1"}; }

Translation share_of_rows(const Rule& rule, const Metric& metric, const std::string& name) {
  return {{{metric, rule.threshold ? bound_of(*rule.threshold) : is_one()}}, {{name, metric}}};
}

}  // namespace tidemark::dqdl
