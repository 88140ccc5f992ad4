#pragma once

#include <optional>
#include <span>
#include <variant>

#include "base/digest_key.hpp"
#include "logic/model/finding.hpp"
#include "logic/model/metric.hpp"
#include "logic/model/tolerance.hpp"
#include "logic/rule/drift_rule.hpp"
#include "logic/rule/expectation.hpp"
#include "logic/rule/formula.hpp"
#include "logic/rule/judge.hpp"
#include "logic/rule/schema_rule.hpp"
#include "logic/rule/window.hpp"
#include "logic/strategy/auto/calendar.hpp"
#include "logic/strategy/registry.hpp"

namespace tidemark {

/// What is around a test in its suite.
struct TestSite {
  const Metric& metric;
  const Zone& zone;
  Tolerance tolerance{};
  Calendar holidays{};  ///< The suite's.
  bool has_anomaly = false;
  std::string implied_expectation{};  ///< What the metric expects by itself, such as "== 1". Empty if nothing.
  std::string unit{};                 ///< Follows a value in a message, such as " matched".
};

/// What a test judges by. History is strictly earlier, and already cleaned of marked points.
struct Evidence {
  const Metric& metric;
  Point point;
  const Node& structure;  ///< In place of the point's value, for a metric that gives one.
  Points history{};
  std::span<const Node> earlier_structures{};
  std::optional<std::size_t> min_points{};
  bool may_settle = true;
  bool is_last_coarse = false;  ///< As SchemaRule::compare has it.
  Replay* replay = nullptr;  ///< The anomaly test's, which has seen the series' earlier points. Null for a fresh start.
  DigestKey key{};           ///< Of the digests in structures.
};

enum class Judges { numbers, structures, age };

struct TestKind {
  const char* key;  ///< In a suite.
  Judges judges;
  bool reads_history = false;
  bool takes_tolerance = false;
};

// Each kind of test has:
//   k_kind
//   parse   reads the value of its key, and throws UsageError
//   title   its words in a check's default name, which stores of format 1 know the check by
//   hold    its finding on one point
// and, where they apply, `points_needed` and `never_fires`.

struct ExpectTest {
  static constexpr TestKind k_kind{.key = "expect", .judges = Judges::numbers, .takes_tolerance = true};
  Expectation expectation;
  Tolerance tolerance{};
  bool is_implied = false;
  std::string unit{};

  [[nodiscard]] static ExpectTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const;
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
};

/// The condition of one of Deequ's rules. No key of a suite gives it, so it has no `parse`.
struct BoundTest {
  static constexpr TestKind k_kind{.key = "bound", .judges = Judges::numbers, .reads_history = true};
  Comparator comparator = Comparator::equal;  ///< `between` leaves out both ends.
  std::vector<Formula> bounds{};
  std::string text{};

  [[nodiscard]] std::string title() const { return text; }
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
  [[nodiscard]] std::size_t points_needed(std::optional<std::size_t> min_points) const;
  /// How many earlier values it looks at.
  [[nodiscard]] std::size_t reach() const;
};

struct AnomalyTest {
  static constexpr TestKind k_kind{
      .key = "anomaly", .judges = Judges::numbers, .reads_history = true, .takes_tolerance = true};
  NamedStrategy strategy;
  Tolerance tolerance{};

  [[nodiscard]] static AnomalyTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const { return strategy.type; }
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
  [[nodiscard]] std::size_t points_needed(std::optional<std::size_t> min_points) const;
  [[nodiscard]] std::string never_fires() const;
};

struct JudgeTest {
  static constexpr TestKind k_kind{.key = "judge", .judges = Judges::numbers, .reads_history = true};
  JudgeRule rule;

  [[nodiscard]] static JudgeTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const { return rule.text; }
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
  /// For a caller that has evaluated a whole series at once.
  [[nodiscard]] Finding finding_of(const RuleCheck& check) const;
  [[nodiscard]] std::size_t points_needed(std::optional<std::size_t> min_points) const;
  [[nodiscard]] std::string never_fires() const;
};

/// It judges steps of time rather than points, so `hold` says nothing, and night/judge/windows.cpp walks through the
/// steps.
struct WindowTest {
  static constexpr TestKind k_kind{.key = "window", .judges = Judges::numbers};
  WindowRule rule;

  [[nodiscard]] static WindowTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const;
  [[nodiscard]] Finding hold(const Evidence& /*evidence*/) const { return {}; }
  [[nodiscard]] Finding finding_of(const RuleCheck& check, const Tags& tags) const;
  [[nodiscard]] std::string never_fires() const;
};

struct SchemaTest {
  static constexpr TestKind k_kind{.key = "schema", .judges = Judges::structures, .reads_history = true};
  SchemaRule rule;

  [[nodiscard]] static SchemaTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const { return {}; }
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
};

struct DriftTest {
  static constexpr TestKind k_kind{.key = "drift", .judges = Judges::structures, .reads_history = true};
  DriftRule rule;

  [[nodiscard]] static DriftTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const { return {}; }
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
};

/// Holds a measured age against the limit. For a stored series, the limit is on the age of its newest point instead.
struct MaxAgeTest {
  static constexpr TestKind k_kind{.key = "max_age", .judges = Judges::age};
  Duration limit;

  [[nodiscard]] static MaxAgeTest parse(const Setting& setting, const TestSite& site);
  [[nodiscard]] std::string title() const { return k_kind.key; }
  [[nodiscard]] Finding hold(const Evidence& evidence) const;
};

/// The table of kinds. Suites are parsed, and checks named and judged, in this order.
using Test = std::variant<ExpectTest, AnomalyTest, JudgeTest, WindowTest, SchemaTest, DriftTest, MaxAgeTest, BoundTest>;

struct TestParser {
  TestKind kind;
  Test (*parse)(const Setting& setting, const TestSite& site);
};
/// One for each alternative of Test that a suite has a key for.
[[nodiscard]] std::span<const TestParser> test_parsers();

[[nodiscard]] const TestKind& kind_of(const Test& test);
[[nodiscard]] std::string title_of(const Test& test);
[[nodiscard]] Finding hold(const Test& test, const Evidence& evidence);
/// How many earlier points it waits for.
[[nodiscard]] std::size_t points_needed(const Test& test, std::optional<std::size_t> min_points);
/// A warning, if no data can make it fail.
[[nodiscard]] std::string never_fires(const Test& test);

}  // namespace tidemark
