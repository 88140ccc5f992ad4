#include "night/run/failures.hpp"

#include <algorithm>
#include <map>

#include "data/engine/sql_tokens.hpp"

namespace tidemark {
namespace {

/// Finds which columns a check is about, and spells them as the table does.
class ColumnFinder {
 public:
  explicit ColumnFinder(const Names& table) {
    for (const std::string& name : table) table_[lower(trim(name))] = name;
  }

  [[nodiscard]] Names of(const Check& check, const Finding& finding) const {
    if (finding.reason == Reason::unreadable) return {};
    Names columns = finding.columns;
    if (finding.reason == Reason::not_evaluated) columns = missing_for(check);
    if (columns.empty()) {
      for (const Leaf* leaf : check.condition.leaves())
        std::ranges::move(of(leaf->metric), std::back_inserter(columns));
    }
    Names spelt;
    for (const std::string& column : columns) {
      const auto found = table_.find(lower(trim(column)));
      const std::string& name = found != table_.end() ? found->second : column;
      if (!is_one_of(name, spelt)) spelt.push_back(name);
    }
    return spelt;
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const { return table_.contains(lower(trim(name))); }

  /// Its own, or else those that its SQL names.
  [[nodiscard]] Names of(const Metric& metric) const {
    if (!metric.columns().empty() || metric.analyzer() == nullptr) return metric.columns();
    std::string sql = metric.where();
    for (const AnalyzerOption& option : metric.analyzer()->options) {
      if (option.type == OptionType::sql) sql = metric.option(option.name).text();
    }
    Names named;
    std::ranges::copy_if(sql_identifiers(sql), std::back_inserter(named), [&](const auto& word) { return has(word); });
    return named;
  }

  [[nodiscard]] Names missing_for(const Check& check) const {
    Names needed = check.segment_columns();
    const auto add = [&](const Names& more) { needed.insert(needed.end(), more.begin(), more.end()); };
    for (const Leaf* leaf : check.condition.leaves()) add(leaf->metric.columns());
    add(check.key_columns());
    std::erase_if(needed, [&](const std::string& name) { return table_.empty() || has(name); });
    return needed;
  }

  std::map<std::string, std::string> table_;  // By the name in lower case.
};

Aspect aspect_of(const Metric& metric, const Finding& finding) {
  if (metric.unit() == Unit::columns) return Aspect::structure;
  if (metric.unit() == Unit::age) return Aspect::age;
  if (metric.unit() == Unit::rows && metric.where().empty()) return Aspect::rows;
  if (metric.is("duplicate_row_count") && metric.columns().empty()) return Aspect::repeated_rows;
  if (metric.is("primary_key") || metric.is("uniqueness") || metric.is("duplicate_row_count")) return Aspect::keys;
  // Some of the rows may well have another share than all of them, unless that is 1.
  const bool is_for_every_row = finding.broken_rows > 0 && (finding.lower >= 1 || !finding.by_history);
  // Fewer rows make a mean less steady, but leave it within the limits that someone has set by hand.
  const bool is_typical =
      metric.is("mean") || metric.is("exact_quantile") || metric.is("approx_quantile") || metric.is("ratio_of_sums");
  return is_for_every_row || (is_typical && !finding.by_history) ? Aspect::defect : Aspect::values;
}

/// The start of the failures that lead up to the worst one.
Timestamp onset(const Timeline& timeline) {
  const Finding* first = &timeline.worst();
  while (first != timeline.findings.data() && std::prev(first)->status >= Status::warn) --first;
  return std::min(first->time, first->began.value_or(first->time));
}

Failure failure_of(const Run& run, const Check& check, const Timeline& timeline, const ColumnFinder& columns) {
  const Suite& suite = *run.suite;
  const Finding& finding = timeline.worst();
  Failure failure{finding};
  failure.id = failure_id(check, timeline, finding.status);
  failure.name = name_of(check, timeline);
  failure.since = onset(timeline);
  failure.seen = run.time.clock;
  failure.columns = columns.of(check, finding);
  failure.segment = timeline.tags;
  failure.filter = check.metric().where();
  failure.aspect = timeline.signal ? timeline.signal->aspect : aspect_of(check.metric(), finding);
  failure.owner = suite.owner_of(check);
  failure.description = check.description.empty() ? suite.description : check.description;
  std::erase_if(failure.segment, [&](const auto& tag) { return suite.tags.contains(tag.first); });
  failure.has_returned = timeline.findings.front().status == Status::pass && !timeline.findings.front().was_judged;
  if (timeline.signal) {
    failure.signal_score = timeline.signal->score;
    failure.is_of_key = timeline.signal->is_of_key;
    failure.which_rows = timeline.signal->which_rows;
    failure.part = timeline.signal->part;
  }
  // A source that cannot be read is not the business of any one check's owner.
  if (finding.reason == Reason::unreadable) {
    failure.owner = suite.owner;
    failure.description = suite.description;
  }
  return failure;
}

}  // namespace

FailureId failure_id(const Check& check, const Timeline& timeline, Status status) {
  return {check.id, metric_of(check, timeline).key(), timeline.tags, status == Status::error};
}

Failures failures_of(const Run& run) {
  const ColumnFinder columns{run.columns};
  Failures failures;
  for (const CheckFindings& findings : run.checks) {
    for (const Timeline& timeline : findings.outcome.timelines) {
      if (timeline.worst().status >= Status::warn)
        failures.push_back(failure_of(run, *findings.check, timeline, columns));
    }
  }
  return failures;
}

}  // namespace tidemark
