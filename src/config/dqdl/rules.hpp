#pragma once

#include "config/dqdl/syntax.hpp"
#include "logic/model/metric.hpp"
#include "logic/rule/tests.hpp"

namespace tidemark::dqdl {

struct JudgedMetric {
  Metric metric{};
  std::optional<Test> test{};    ///< Nothing for one that is only recorded.
  bool suits_any_column = true;  ///< If not, it is passed over where the column is of another kind.
};

/// What one simple rule comes to.
struct Translation {
  std::vector<JudgedMetric> judged{};  ///< Each must pass.
  std::vector<ReportedMetric> reported{};
  Names references{};  ///< The other datasets that it names.
};

/// What a rule's meaning depends on beside its own words.
struct Scope {
  Zone zone{};
  std::string primary{};
};

[[nodiscard]] const Names& rule_types();
/// Throws UsageError, also for a type that is known and cannot be run.
void require_known_type(const std::string& type, const Place& place);

// Each takes a simple rule, and throws UsageError.
[[nodiscard]] Translation translate_rule(const Rule& rule, const Scope& scope);
[[nodiscard]] Translation translate_analyzer(const Rule& rule, const Scope& scope);

}  // namespace tidemark::dqdl
