#pragma once

#include "config/dqdl/rules.hpp"

namespace tidemark::dqdl {

// What the families of rules share. Each throws UsageError at the rule's place.

/// With the rule's filter.
[[nodiscard]] Metric metric_for(const Rule& rule, const std::string& type, const Names& columns,
                                Node::Map options = {});
/// As Deequ names a metric of those columns.
[[nodiscard]] std::string deequ_name(const Names& columns, const std::string& statistic);
[[nodiscard]] const Criterion& condition_of(const Rule& rule);
/// For a condition on a number.
[[nodiscard]] BoundTest bound_of(const Criterion& criterion);
[[nodiscard]] BoundTest is_one();
/// The share of the rows that keep a rule, held against its threshold or else 1.
[[nodiscard]] Translation share_of_rows(const Rule& rule, const Metric& metric, const std::string& name);

// In cell_rules.cpp: the rules about each cell of a column.
[[nodiscard]] Translation column_values(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation column_length(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation column_data_type(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation data_freshness(const Rule& rule, const Scope& scope);

// In dataset_rules.cpp: those that read other datasets.
[[nodiscard]] Translation row_count_match(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation schema_match(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation referential_integrity(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation dataset_match(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation aggregate_match(const Rule& rule, const Scope& scope);

}  // namespace tidemark::dqdl
