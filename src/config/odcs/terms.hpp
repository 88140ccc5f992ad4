#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/odcs/contract.hpp"
#include "logic/model/metric.hpp"
#include "logic/rule/expectation.hpp"

namespace tidemark::odcs {

/// One thing that a contract promises of a table.
struct Term {
  Location where{};
  std::string name{};
  Metric metric{};
  std::vector<Expectation> expectations{};
  bool holds_without_rows = true;
  bool only_warns = false;
  std::string description{};
};

/// The terms of one object, as they are found.
struct Terms {
  std::vector<Term> found{};
  std::vector<Error> not_run{};

  /// `metric` is as a suite's mapping, and `expect` as its key.
  Term& add(const Setting& at, std::string name, const Node& metric, const std::string& expect = {});
  void leave_out(const Setting& at, const std::string& what, const std::string& why);
};

/// The table that the terms are about, and for those of a property its column.
struct Subject {
  const Contract& contract;
  Setting object;
  bool is_in_database = false;
  std::string column{};
  std::string where{};  ///< Of a nested property: that its object is there.

  /// Of that type, on the column.
  [[nodiscard]] Node metric(const std::string& type, Node::Map options = {}) const;
};

/// Each throws UsageError.
[[nodiscard]] Terms terms_of(const Subject& table);
void add_constraints(const Subject& column, const Setting& property, Terms& terms);
void add_quality_rules(const Subject& subject, const Setting& rules, Terms& terms);

/// The column that the object's property of that name has. Nothing if it has no such property.
[[nodiscard]] std::optional<std::string> column_called(const Setting& object, const std::string& name);

}  // namespace tidemark::odcs
