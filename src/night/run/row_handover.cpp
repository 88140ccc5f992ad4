#include "night/run/row_handover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <cmath>
#include "data/database/sql.hpp"
#include "night/run/signal_rows.hpp"

namespace tidemark {
namespace {

/// The values that a leaf's fixed bounds allow.
struct Allowed {
  double lower = -k_infinity;
  double upper = k_infinity;
  bool is_strict = false;
};

std::optional<Allowed> allowed_by(const Leaf& leaf) {
  if (const auto* test = leaf.find<ExpectTest>(); test != nullptr && !test->expectation.negated)
    return Allowed{test->expectation.lower, test->expectation.upper, test->expectation.strict};
  const auto* test = leaf.find<BoundTest>();
  if (test == nullptr) return std::nullopt;
  using enum Comparator;
  // A bound from history says on which side trouble lies, and no more.
  const auto limit = [&](const Formula& bound) { return test->reach() > 0 ? k_no_value : bound.value({}); };
  const Comparator how = test->comparator;
  Allowed allowed{.is_strict = how == greater || how == less || how == between};
  if (how == equal || how == greater || how == at_least || how == between) allowed.lower = limit(test->bounds.front());
  if (how == equal || how == less || how == at_most || how == between) allowed.upper = limit(test->bounds.back());
  return allowed;
}

/// Ties the checks to the rows.
class RuleBinder {
 public:
  RuleBinder(Measurer& measurer, const Measurements& measurements, std::string in_period)
      : measurer_{measurer}, data_{measurer.data()}, measurements_{measurements}, in_period_{std::move(in_period)} {}

  /// Empty if it judges no rows.
  std::string offending(const Condition& condition, const Check& check) {
    if (condition.leaf() != nullptr) return offending(*condition.leaf(), check);
    const auto* joined = std::get_if<Join>(&condition.form);
    if (joined == nullptr) return {};
    Names parts;
    for (const Condition& part : joined->parts) parts.push_back(offending(part, check));
    const bool needs_all = joined->needs == Join::Needs::all_of;
    if (std::erase(parts, "") > 0 && needs_all) return {};
    return parts.empty() ? "" : "(" + join(parts, needs_all ? " AND " : " OR ") + ")";
  }

 private:
  std::string offending(const Leaf& leaf, const Check& check) {
    const std::optional<Allowed> allowed = allowed_by(leaf);
    if (leaf.pattern || !allowed) return {};
    const Measured& measured = measurements_.values.at(&leaf);
    if (measured.error && leaf.without_value == WithoutValue::is_outvoted) return "true";
    if (measured.error)
      throw Error{check.condition.where(), "the check " + excerpt(check.name) + " could not be evaluated"};
    const Job job = measurer_.bind(leaf.metric);
    std::string broken = job.plan.offending.empty()                ? beyond_bounds(leaf.metric, job, *allowed)
                         : !wants_every_row(leaf.metric, *allowed) ? ""
                         : job.plan.offends_by_repeats             ? repeated(job, check, measured)
                                                                   : job.plan.offending;
    if (broken.empty()) return broken;
    return fmt::format("coalesce({} AND ({}), false)", job.filter.empty() ? "true" : job.filter, broken);
  }

  /// A share that is to stay below 1, as that of refunds is, says nothing against any row.
  static bool wants_every_row(const Metric& metric, const Allowed& allowed) {
    if (metric.is("duplicate_row_count")) return allowed.upper != k_infinity && !(allowed.lower > 0);
    return allowed.lower != -k_infinity && !(allowed.upper < 1);
  }

  static std::string beyond_bounds(const Metric& metric, const Job& job, const Allowed& allowed) {
    if (metric.is("zeros_count")) return allowed.upper == 0 ? sql_double(job.used.at(0)->value()) + " = 0" : "";
    const bool is_least = metric.is("minimum") || metric.is("min_length");
    const double bound = is_least ? allowed.lower : allowed.upper;
    if ((!is_least && !metric.is("maximum") && !metric.is("max_length")) || !std::isfinite(bound)) return {};
    return fmt::format("{} {}{} {}", job.plan.aggregates[0].of, is_least ? "<" : ">", allowed.is_strict ? "=" : "",
                       sql_number(bound));
  }

  /// A window would hold whole rows. This holds only the keys that repeat, at the price of a scan of those.
  std::string repeated(const Job& job, const Check& check, const Measured& measured) const {
    if (std::ranges::all_of(measured.groups, [](const auto& group) { return group.second.broken_rows == 0; }))
      return "false";
    const FrequencyRequest& wanted = job.plan.frequencies.value();
    Names parts;
    Names missing;
    for (const Column* column : wanted.columns) {
      // Adding 0 makes -0.0 the 0.0 that it equals.
      const bool is_number = column->kind() == Kind::number && !column->is_compared_as_text();
      parts.push_back(fmt::format("coalesce(CAST({}{} AS VARCHAR), chr(30))", column->key(), is_number ? " + 0" : ""));
      missing.push_back(column->value() + " IS NULL");
    }
    for (const std::string& name : check.by) parts.push_back("coalesce(" + data_.column(name).label() + ", '')");
    const std::string has_twin =
        fmt::format("({0}) IN (SELECT {0} FROM {1} AS others WHERE {2} AND {3} GROUP BY 1 HAVING count(*) > 1)",
                    join(parts, " || chr(31) || "), data_.rows(), in_period_, job.filter.empty() ? "true" : job.filter);
    return wanted.whole_keys_only ? has_twin + " OR " + join(missing, " OR ")
                                  : has_twin + " AND NOT (" + join(missing, " AND ") + ")";
  }

  Measurer& measurer_;
  Dataset& data_;
  const Measurements& measurements_;
  std::string in_period_;
};

}  // namespace

RowCounts hand_over_rows(SuiteMeasurer& measurer, const Measurements& measurements, const Failures& failures,
                         const RowFiles& files, Names& notices) {
  if (measurements.unreadable) throw Error{{}, "the source could not be read"};
  Measurer& here = measurer.measurer_here();
  const std::string in_period = in_period_sql(here.data(), measurer.slicing());
  RuleBinder binder{here, measurements, in_period};
  std::vector<RowRule> rules;
  for (const Check* check : measurer.selection().checks) {
    if (std::string sql = binder.offending(check->condition, *check); !sql.empty())
      rules.push_back({check->name, std::move(sql)});
  }
  for (const Failure& failure : failures) {
    // A warning is too weak a reason to hold a row back, unless that has broken a rule.
    if (!failure.is_signal() || (failure.status != Status::fail && failure.broken_rows == 0)) continue;
    std::optional<Suspects> suspects = suspects_of_watch(failure, measurer, here.data());
    if (!suspects || suspects->offending.empty()) continue;
    const Tags segment = failure.is_of_key ? Tags{} : measurer.suite().pseudonyms.revealed(failure.segment);
    rules.push_back({failure.name, fmt::format("coalesce({} AND ({}), false)", in_segment_sql(here.data(), segment),
                                               suspects->offending)});
  }
  if (rules.empty() && measurements.watches.empty())
    notices.emplace_back("no check judges single rows, so every row passes");
  try {
    return write_rows(here.data(), in_period, rules, files, notices);
  } catch (const QueryError& failure) {
    throw explain_failure(failure, here.data(), {});
  }
}

}  // namespace tidemark
