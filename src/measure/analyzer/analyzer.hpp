#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/dataset/binder.hpp"
#include "logic/model/metric.hpp"

namespace tidemark {

/// That there was nothing to measure, in words.
struct Want {
  const char* reason;
};
constexpr Want k_no_rows{"there are no rows to measure"};
constexpr Want k_no_values{"there are no values to measure"};

/// A metric's value on some rows: a number, a structure, or neither and the reason.
struct Measurement {
  double value = k_no_value;
  Node structure{};
  std::string reason{};
  std::size_t broken_rows = 0;  ///< For a rule about single rows.
  std::string remark{};         ///< What a reader of the value should know.
  bool wants_rows = false;      ///< It is undefined only because there was nothing to measure.

  /// Undefined unless the value is finite.
  static Measurement of(double value);
  static Measurement of_structure(Node structure) { return {.structure = std::move(structure)}; }
  static Measurement undefined(std::string reason) { return {.reason = std::move(reason)}; }
  static Measurement undefined(Want want) { return {.reason = want.reason, .wants_rows = true}; }
  [[nodiscard]] bool defined() const { return reason.empty(); }
};

/// How an aggregate folds values. All skip nulls. The planner spells them in the engine's dialect.
enum class Fold {
  count,
  sum,
  min,
  max,
  mean,
  variance,
  correlation,
  distinct,
  entropy,
  quantile,
  data_quantile,
  // Of exact integers, and rounded only at the end.
  exact_sum,
  exact_range,
  // Only as the parts of others. The centre is the mean, and exactly so for a constant.
  centre,
  covariance
};

struct Aggregate {
  Fold fold;
  std::string of;
  std::string with{};  ///< The second column of a correlation, or a quantile's position.
};

/// What the counts of each distinct value come to.
struct Frequencies {
  double rows = 0;
  double groups = 0;
  double singles = 0;  ///< Groups of one row.
  double entropy = 0;
};

/// The least that a plan needs of Frequencies, which decides whether the shared scan can give it.
enum class Needs { groups, entropy, singles };

struct FrequencyRequest {
  std::vector<const Column*> columns;
  Needs needs = Needs::singles;
  bool whole_keys_only = false;  ///< Leaves out rows with any null, not only those with all nulls.
};

/// The rows that pass the metric's filter, for an analyzer's own query.
struct Scope {
  std::string rows;     ///< A subquery, with an alias.
  std::string keys;     ///< The columns of `rows` that tell periods and segments apart. They are never null.
  std::string no_keys;  ///< Values for `keys` that stand for a group without rows.
  bool grouped = false;

  /// A subquery of the keys, each `x` that the number takes, and `n` for how often.
  [[nodiscard]] std::string counts_of(const std::string& number) const;
};

/// What the engine found for one group. A group without rows has only nulls, zeros and no rows.
struct State {
  Row cells{};  ///< One for each aggregate.
  Frequencies frequencies{};
  Table rows{};  ///< From the plan's own query, without the keys.

  /// 0 for null.
  [[nodiscard]] double number(std::size_t cell) const { return cell < cells.size() ? cells[cell].number_or(0) : 0; }
  [[nodiscard]] bool has(std::size_t cell) const { return cell < cells.size() && !cells[cell].is_null(); }
};

/// How to compute one metric. Aggregates join the shared scan; the other two may cost a scan each.
struct Plan {
  std::vector<Aggregate> aggregates{};
  std::optional<FrequencyRequest> frequencies{};
  /// Must select the keys, then only DOUBLE, BIGINT and VARCHAR columns.
  std::function<std::string(const Scope&)> query{};
  bool query_is_correlated = false;  ///< Some engines then need it once for each group.
  std::function<Measurement(const State&)> finish{};
  std::string offending{};  ///< For a rule about single rows: SQL that holds where a row breaks it.
  /// Whether a state that was merged from earlier nights' is still what a scan would give. Null if it always is.
  std::function<bool(const State&)> is_current{};
  /// Makes the rows of a file's own query smaller before they are kept. `finish` must read both forms.
  std::function<Table(const Table&)> pack{};
  bool offends_by_repeats = false;  ///< `offending` then looks at the other rows of its statement.
};

/// The share of rows for which `rule` holds. Where it is null, it does not.
[[nodiscard]] Plan share_keeping(const std::string& rule);

/// Gives the plan's aggregates by a query of its own, for an engine in whose shared scan they have no place.
[[nodiscard]] Plan by_own_query(Plan plan, std::function<std::string(const Scope&)> query);

/// The datasets that metrics name: a reference of the source's, or else a file or table beside it. Each method throws
/// Error.
class OtherDatasets {
 public:
  virtual ~OtherDatasets() = default;
  /// In the engine that computes the metric, so that one statement can read both.
  virtual Dataset& rows_of(const std::string& name) = 0;
  virtual Dataset& where_it_is(const std::string& name) = 0;
  /// On all of its rows.
  virtual Measurement measure(const std::string& name, const Metric& metric) = 0;
};

/// Which rows a plan is for.
enum class Portion {
  whole,
  part,         ///< One file of several, whose state will be kept.
  merged_parts  ///< Such states, put together.
};

/// What a metric may depend on beside its rows.
struct Surroundings {
  Timestamp now;
  OtherDatasets* others = nullptr;  ///< Null for the metrics that merge, which name none.
  Portion portion = Portion::whole;
};

/// Ties a metric to a dataset.
class Binding : public Binder {
 public:
  Binding(Dataset& data, const Metric& metric, const Surroundings& surroundings, Usage& usage)
      : Binder{data, usage, surroundings.now}, metric_{metric}, surroundings_{surroundings} {}

  [[nodiscard]] const Metric& metric() const { return metric_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] const std::string& name(std::size_t position = 0) const { return metric_.columns()[position]; }

  [[nodiscard]] const Dialect& dialect() const { return data().dialect(); }

  /// The metric's columns as keys; all of the dataset's if it names none.
  std::vector<const Column*> keys();
  /// A DOUBLE. Where a group has NaN or an infinity, the metric is undefined.
  std::string number(const std::string& name);
  /// A DOUBLE that may be NaN or infinite.
  std::string any_number(const std::string& name);
  std::string text(const std::string& name);

  /// The columns of `number` that are known to hold NaN or an infinity.
  [[nodiscard]] const std::vector<const Column*>& non_finite() const { return non_finite_; }
  /// Why the metric has no value on any rows at all, if so.
  [[nodiscard]] const std::string& undefined() const { return undefined_; }

 private:
  const Metric& metric_;
  const Surroundings& surroundings_;
  std::vector<const Column*> non_finite_;
  std::string undefined_;
};

/// Whether the states of several files make that of them all. The rows of a plan's own query are then put together.
enum class Merges { no, yes };

/// How it gets on with a database that computes metrics itself.
enum class Computes {
  beside_references,  ///< There, unless it joins a dataset that lies elsewhere.
  apart,              ///< There in any case, since each dataset is measured alone.
  only_here           ///< Its SQL is DuckDB's, so the rows are copied.
};

struct Analyzer {
  std::string_view type;
  Plan (*plan)(Binding&);
  Merges merges = Merges::no;
  Computes computes = Computes::beside_references;
};

// A new analyzer is a function in one of these families, and a row in logic/model/catalog.cpp.
[[nodiscard]] std::span<const Analyzer> row_analyzers();
[[nodiscard]] std::span<const Analyzer> numeric_analyzers();
[[nodiscard]] std::span<const Analyzer> frequency_analyzers();
[[nodiscard]] std::span<const Analyzer> histogram_analyzers();
[[nodiscard]] std::span<const Analyzer> table_analyzers();
[[nodiscard]] std::span<const Analyzer> across_analyzers();
[[nodiscard]] std::span<const Analyzer> cast_analyzers();
[[nodiscard]] std::span<const Analyzer> offence_analyzers();

/// The other datasets that the metric reads: its `references`, and those of the source that its query names.
[[nodiscard]] Names references_in(const Metric& metric, const Source& source);

/// Null if the metric is one that can be stored but not measured.
[[nodiscard]] const Analyzer* find_implementation(const Metric& metric);

}  // namespace tidemark
