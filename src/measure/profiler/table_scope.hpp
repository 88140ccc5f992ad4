#pragma once

#include "data/dataset/dataset.hpp"
#include "logic/model/table_facts.hpp"
#include "logic/watch/past/look_back.hpp"
#include "logic/watch/schedule.hpp"

namespace tidemark {

/// Which rows beyond a night's own its watch looks at.
struct TableScope {
  const TableFacts& facts;  ///< Without a time column, all of them.
  Schedule schedule{};
  Timestamp night{};
  std::optional<Duration> lookback{};

  /// Empty ones, which reach as far as it does.
  [[nodiscard]] std::vector<Cohort> cohorts() const;
  /// When the period of that age begins.
  [[nodiscard]] Timestamp start_of(int age) const;
  /// Nothing where it has no bound.
  [[nodiscard]] std::optional<Timestamp> start() const;
  /// SQL that holds for its rows.
  [[nodiscard]] std::string condition(Dataset& data) const;
};

/// None, with a notice, unless the table has all of them.
[[nodiscard]] std::vector<const Column*> stated_columns(Dataset& data, const Names& names);

}  // namespace tidemark
