#include "config/suite/wildcards.hpp"

#include <algorithm>

namespace tidemark {
namespace {

bool is_wildcard(const std::string& column) { return contains(column, "*"); }

std::size_t wildcard_place(const Metric& metric) {
  return static_cast<std::size_t>(std::ranges::find_if(metric.columns(), is_wildcard) - metric.columns().begin());
}

Names test_keys(const Leaf& leaf) {
  Names keys;
  for (const Test& test : leaf.tests) keys.emplace_back(kind_of(test).key);
  return keys;
}

bool is_written_out(const Check& made, const Check& other) {
  const Leaf* leaf = other.condition.leaf();
  return leaf != nullptr && leaf->metric.key() == made.metric().key() && other.by == made.by &&
         other.level == made.level && test_keys(*leaf) == test_keys(*made.condition.leaf());
}

}  // namespace

bool has_wildcard(const Metric& metric) { return std::ranges::any_of(metric.columns(), is_wildcard); }

bool is_wildcard_check(const Check& check) {
  const Leaf* leaf = check.condition.leaf();
  return check.for_column ||
         (leaf != nullptr && !leaf->pattern && has_wildcard(leaf->metric) && check.reported.empty());
}

std::vector<Metric> metrics_matching(const Metric& metric, const Names& columns) {
  const std::size_t place = wildcard_place(metric);
  const std::string& pattern = metric.columns().at(place);
  std::vector<Metric> metrics;
  for (const std::string& column : columns) {
    if (lower(trim(column)) == lower(trim(pattern))) return {};
    if (matches_column(pattern, column)) metrics.push_back(metric.with_column(place, column));
  }
  return metrics;
}

void expand_wildcards(Suite& suite, const MetricsOf& metrics_of) {
  std::vector<Check> checks;
  for (const Check& check : suite.checks) {
    if (check.for_column) {
      for (const Metric& metric : metrics_of(Metric::named("completeness(*)"))) {
        Check made = check.for_column(metric.columns()[0]);
        made.wildcard_name = check.name;
        if (std::ranges::count(suite.checks, made.name, &Check::name) == 0) checks.push_back(std::move(made));
      }
      continue;
    }
    const std::vector<Metric> metrics = is_wildcard_check(check) ? metrics_of(check.metric()) : std::vector<Metric>{};
    if (metrics.empty()) checks.push_back(check);
    for (const Metric& metric : metrics) {
      Check made = check;
      std::get<Leaf>(made.condition.form).metric = metric;
      made.wildcard_name = check.name;
      made.name =
          check.is_named ? check.name + ": " + metric.columns()[wildcard_place(check.metric())] : default_name(made);
      const auto is_instead = [&](const Check& other) { return is_written_out(made, other); };
      if (std::ranges::none_of(suite.checks, is_instead) && std::ranges::count(checks, made.name, &Check::name) == 0)
        checks.push_back(std::move(made));
    }
  }
  suite.checks = std::move(checks);
  assign_ids(suite.checks, suite.name);
}

}  // namespace tidemark
