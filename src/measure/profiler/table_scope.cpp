#include "measure/profiler/table_scope.hpp"

#include <fmt/core.h>

#include "measure/analyzer/slicing.hpp"

namespace tidemark {

std::vector<Cohort> TableScope::cohorts() const {
  const std::int64_t reach =
      lookback ? std::min<std::int64_t>(lookback->nominal() / schedule.step().nominal(), k_any_age) : k_any_age;
  // An hour is no whole step, so the cohorts end where it begins.
  return cohorts_of(schedule.when(night).number(), schedule.is_within_days() ? 1 : 0, static_cast<int>(reach));
}

Timestamp TableScope::start_of(int age) const { return schedule.zone.add(night, schedule.step(), -age); }

std::optional<Timestamp> TableScope::start() const {
  const int oldest = cohorts().back().oldest;
  return oldest == k_any_age || facts.time_column.empty() ? std::nullopt : std::optional{start_of(oldest)};
}

std::string TableScope::condition(Dataset& data) const {
  const std::optional<Timestamp> from = start();
  return from ? render_since(data, facts.time_column, *from) : "true";
}

std::vector<const Column*> stated_columns(Dataset& data, const Names& names) {
  std::vector<const Column*> columns;
  for (const std::string& name : names) {
    columns.push_back(data.find(name));
    if (columns.back() != nullptr) continue;
    data.notice(fmt::format("{}: per_table names the column {}, which it lacks", data.name(), excerpt(name)));
    return {};
  }
  return columns;
}

}  // namespace tidemark
