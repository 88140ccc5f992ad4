#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "data/source/source.hpp"
#include "logic/model/check_id.hpp"
#include "logic/rule/tests.hpp"
#include "logic/watch/watch_rule.hpp"
#include "measure/pattern/pattern.hpp"

namespace tidemark {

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

/// Makes a value of the number of a pattern's results.
struct PatternCheck {
  Pattern pattern{};
  bool counts_timeouts = false;
  bool reads_history = false;      ///< The events are stored points, not rows.
  std::optional<Metric> over{};    ///< Only this metric's points.
  std::optional<Source> events{};  ///< In place of the suite's source.
};

/// What becomes of a leaf whose metric has no value.
enum class WithoutValue {
  fails,
  is_outvoted,  ///< It fails, also where it cannot be measured, but another part of its join may make up for that.
  is_noted,     ///< It passes, and says why it has none.
  is_noted_even_on_error
};

/// Whether a database cannot compute it, when its SQL was written for DuckDB.
[[nodiscard]] bool is_for_duckdb(const Metric& metric);

/// One value with its tests, all of which it must pass.
struct Leaf {
  Location where{};
  Metric metric{};  ///< For a pattern, the name under which its count is stored.
  std::optional<PatternCheck> pattern{};
  std::vector<Test> tests{};
  HistoryRule history{};
  WithoutValue without_value = WithoutValue::fails;
  bool passes_without_rows = false;
  bool is_for_duckdb = false;  ///< Its SQL is, whichever engine has the rows.

  /// Null if it has no test of that kind.
  template <class Kind>
  [[nodiscard]] const Kind* find() const {
    for (const Test& test : tests) {
      if (const auto* found = std::get_if<Kind>(&test)) return found;
    }
    return nullptr;
  }
  /// Whether a window's filter of names leaves the series in.
  [[nodiscard]] bool admits(const Tags& tags) const;
};

struct Condition;

/// Fails when all of its parts do, or any.
struct Join {
  enum class Needs { all_of, any_of };
  Location where{};
  Metric metric{};  ///< The name under which its verdicts are stored.
  Needs needs = Needs::all_of;
  std::vector<Condition> parts;
};

/// Guards the whole table by its own past.
struct Watch {
  Location where{};
  Metric metric{};  ///< The name under which its profiles are stored, which the repository has the last word on.
  WatchRule rule{};
};

struct Condition {
  std::variant<Leaf, Join, Watch> form{};

  [[nodiscard]] const Metric& metric() const;
  [[nodiscard]] const Location& where() const;
  /// Null for any other form.
  [[nodiscard]] const Leaf* leaf() const { return std::get_if<Leaf>(&form); }
  /// This one, or those of its parts. A watch has none.
  [[nodiscard]] std::vector<const Leaf*> leaves() const;
};

struct Check {
  std::string name{};
  bool is_named = false;        ///< By its suite.
  std::string wildcard_name{};  ///< That of the check that it was made from, if any.
  CheckId id{};
  std::string base_key{};  ///< That of its id, before any tie is broken.
  Condition condition{};
  Names by{};
  Status level = Status::fail;  ///< What a failure counts as.
  std::size_t examples = 0;
  std::string owner{};
  std::string description{};
  std::optional<Names> notify{};  ///< The names of the suite's webhooks that hear of it. Nothing for all.
  Tags labels{};                  ///< Of one of Deequ's rules, as is `reported`.
  std::vector<ReportedMetric> reported{};
  bool is_of_whole_table = false;  ///< Whatever the suite's time column.
  Names tables{};                  ///< Of a source of many, those that it is for. None for all.
  /// Where it stands for one check on each column, as an analyzer of AllColumns does: makes that of a column.
  std::function<Check(const std::string& column)> for_column{};

  [[nodiscard]] const Metric& metric() const { return condition.metric(); }
  /// Null unless it is one.
  [[nodiscard]] const Watch* watch() const { return std::get_if<Watch>(&condition.form); }
  /// Whether its results are on the series of many metrics, as a watch's signals are.
  [[nodiscard]] bool has_many_metrics() const { return watch() != nullptr; }
  /// The columns by which it splits the rows, and those by which it tells one row from another.
  [[nodiscard]] const Names& segment_columns() const { return watch() != nullptr ? watch()->rule.by : by; }
  [[nodiscard]] Names key_columns() const { return watch() != nullptr ? watch()->rule.key : Names{}; }
  /// A digest of what it looks at, for a check that its name and metric do not tell from others. Else empty.
  [[nodiscard]] std::string scope() const { return watch() != nullptr ? watch()->rule.scope() : ""; }
  /// Null unless it counts a pattern.
  [[nodiscard]] const PatternCheck* pattern() const;
  /// Whether it counts a pattern in stored points, and so sees the verdicts of other checks.
  [[nodiscard]] bool is_on_history() const { return pattern() != nullptr && pattern()->reads_history; }
  /// Whether it is no join, and has a test of that kind.
  template <class Kind>
  [[nodiscard]] bool has() const {
    return condition.leaf() != nullptr && condition.leaf()->find<Kind>() != nullptr;
  }
};

/// Gives each check its id: its own name or else its metric, segments, kinds of test and level. Only where two would
/// share that does the rest of the default name, with its thresholds, tell them apart.
void assign_ids(std::vector<Check>& checks, const std::string& suite);

/// Tells the check apart from others of its base key.
void break_tie(Check& check);

/// Says what the check is, so that it stays the same when others are added or moved.
[[nodiscard]] std::string default_name(const Check& check);

}  // namespace tidemark
