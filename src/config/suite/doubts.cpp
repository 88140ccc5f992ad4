#include "config/suite/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tidemark {
namespace {

bool counts_finer_than_runs(const Leaf& leaf, const Suite& suite) {
  const auto* window = leaf.find<WindowTest>();
  return window != nullptr && suite.every && suite.every->months == 0 && window->rule.step < suite.every->nominal();
}

bool has_long_bound(const Expectation& expectation) {
  return std::ranges::any_of(split(expectation.text, ' '), [](const std::string& word) {
    return is_long_integer(word.substr(std::min(word.find_first_not_of("<>=!"), word.size())));
  });
}

bool checks_the_time_column(const Leaf& leaf, const Suite& suite) {
  return suite.slices_each_run && leaf.metric.is("completeness") &&
         lower(leaf.metric.columns()[0]) == lower(suite.time_column);
}

}  // namespace

std::vector<Error> doubts_about(const Leaf& leaf, const Setting& setting, const Suite& suite, bool measures) {
  std::vector<Error> doubts;
  const auto warn = [&](const char* key, const std::string& problem, const std::string& hint = {}) {
    doubts.emplace_back(setting[key].where(), problem, hint);
  };
  bool reads_history = false;
  std::size_t needed = 0;
  for (const Test& test : leaf.tests) {
    if (const std::string problem = never_fires(test); !problem.empty()) warn(kind_of(test).key, problem);
    reads_history = reads_history || kind_of(test).reads_history;
    needed = std::max(needed, points_needed(test, leaf.history.min_points));
  }
  if (measures && counts_finer_than_runs(leaf, suite)) {
    warn("window",
         "this window counts steps of " + format_duration(leaf.find<WindowTest>()->rule.step) +
             ", which is less than the time between runs",
         "set its step to the suite's every");
  }
  if (leaf.history.given && !reads_history) warn("history", "'history' has no effect on this check's tests");
  if (measures && leaf.find<MaxAgeTest>() != nullptr && leaf.metric.unit() != Unit::age) {
    warn("max_age", "a measured value is always new, so max_age says nothing of the data's age",
         "put it on metric: freshness(COLUMN)");
  }
  if (const auto* test = leaf.find<ExpectTest>(); test != nullptr && has_long_bound(test->expectation)) {
    warn("expect", "a metric's value has about 16 digits, so the last ones of this bound are not compared",
         "in_range and compliance compare integers exactly");
  }
  if (checks_the_time_column(leaf, suite)) {
    warn("metric", "this check can never fire: rows without a time belong to no period",
         "check it in a suite without time_column");
  }
  if (leaf.history.last > 0 && leaf.history.last < needed) {
    warn("history",
         fmt::format("this check can never fire: it waits for {} but looks at the last {}", counted(needed, "point"),
                     leaf.history.last),
         "raise last, or lower min_points");
  }
  return doubts;
}

}  // namespace tidemark
