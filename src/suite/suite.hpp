#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/metric.hpp"
#include "notify/target.hpp"
#include "pattern/pattern.hpp"
#include "rule/drift_rule.hpp"
#include "rule/expectation.hpp"
#include "rule/judge.hpp"
#include "rule/schema_rule.hpp"
#include "rule/window.hpp"
#include "source/source.hpp"
#include "strategy/registry.hpp"

namespace tidemark {

/// A deviation this small never fails.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// Which earlier points a value is judged by.
struct HistoryRule {
  bool given = false;
  std::size_t last = 0;  ///< 0 for all.
  bool exclude_failed = false;
  std::optional<Tags> tags{};  ///< Every series of the metric that has these, in place of the check's own.
  TimeRange range{};
  std::optional<Duration> max_age{};  ///< `from` as an age, counted from the judged point.
  std::optional<Duration> min_age{};  ///< `to`, likewise.
  std::optional<std::size_t> min_points{};
};

/// Makes a test's value the number of a pattern's results.
struct PatternCheck {
  Pattern pattern{};
  bool counts_timeouts = false;
  bool reads_history = false;      ///< The events are stored points, not rows.
  std::optional<Metric> over{};    ///< Only this metric's points.
  std::optional<Source> events{};  ///< In place of the suite's source.
};

enum class Join { none, all_of, any_of };

/// A metric with its tests, all of which it must pass; or a join of several such.
struct Test {
  Location where{};
  Metric metric{};
  std::optional<Expectation> expect{};
  std::optional<NamedStrategy> anomaly{};
  std::optional<JudgeRule> judge{};
  std::optional<WindowRule> window{};
  std::optional<SchemaRule> schema{};
  std::optional<DriftRule> drift{};
  std::optional<Duration> max_age{};
  std::optional<PatternCheck> pattern{};
  Tolerance tolerance{};
  HistoryRule history{};

  Join join = Join::none;
  std::vector<Test> parts{};

  /// The tests that have a metric of their own: this one, or those of its parts.
  [[nodiscard]] std::vector<const Test*> leaves() const;
};

struct Check {
  std::string name{};
  Test test{};
  Names by{};
  Status level = Status::fail;  ///< What a failure counts as.
  std::size_t examples = 0;
};

struct Suite {
  std::string file{};
  std::string name{};
  std::optional<Source> source{};  ///< Without one, the suite judges stored series.
  std::string repository{};        ///< Empty if it names none.
  Zone zone{};
  Tags tags{};
  std::optional<Duration> every{};
  std::optional<Duration> lag{};
  std::optional<Duration> span{};
  std::optional<Duration> max_age{};
  std::optional<Timestamp> learning_ends{};
  std::string time_column{};
  std::vector<Check> checks{};
  std::vector<Target> notify{};
  std::vector<Error> warnings{};  ///< What is allowed, but cannot be meant.

  /// Whether the run itself finds the test's values, rather than judging stored ones.
  [[nodiscard]] bool measures(const Test& test) const { return source || test.pattern; }
};

/// Commands that send nothing must work without the webhooks' secrets. With `checked`, an unset one is a warning.
enum class Notify { needed, checked, ignored };

/// What the command line puts in place of a suite's own keys.
struct SuiteOverrides {
  std::string source{};
  Node reading{};  ///< Reading options, by their keys.
  std::string timezone{};
  Tags tags{};
  std::string time_column{};
  Notify notify = Notify::needed;
  /// Called for each test that is to be measured, to throw UsageError if an engine would reject its SQL.
  std::function<void(const Test&, const Suite&)> check_sql{};
};

/// Reads a suite without touching its data. Throws ManyMistakes, with every mistake that it can find.
[[nodiscard]] Suite load_suite(const std::string& path, const SuiteOverrides& overrides = {});

/// The first of the flag, the suite's key, TIDEMARK_REPO and tidemark.db.
[[nodiscard]] std::string choose_repository(const std::string& flag, const Suite* suite);

}  // namespace tidemark
