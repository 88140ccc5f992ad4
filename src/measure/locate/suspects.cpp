#include "measure/locate/suspects.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "data/database/sql.hpp"
#include "logic/watch/summary.hpp"

namespace tidemark {
namespace {

/// Of the cells, so many lie beyond the usual extreme on a sound night, and so many beyond the usual decile.
constexpr double k_beyond_extreme = 0.01;
constexpr double k_beyond_decile = 0.15;

std::string one_where(const std::string& test) { return fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", test); }

std::optional<Suspects> beyond_bounds(const std::string& number, const Failure& failure, double allowed_share = 0) {
  if (failure.value > failure.upper) return breaking(number + " > " + sql_number(failure.upper), allowed_share);
  if (failure.value < failure.lower) return breaking(number + " < " + sql_number(failure.lower), allowed_share);
  return std::nullopt;
}

std::string finite_number(const Dataset& data, const Column& column) {
  const std::string number = sql_double(column.value());
  return fmt::format("(CASE WHEN {} THEN {} END)", data.dialect().is_finite(number), number);
}

std::optional<Suspects> of_plain_metric(const Dataset& data, const Metric& metric, const Job& job,
                                        const Failure& failure) {
  if (!job.plan.offending.empty()) {
    const bool is_share = failure.value < failure.lower && failure.lower <= 1;
    return breaking(job.plan.offending, is_share ? 1 - failure.lower : 0);
  }
  if (job.used.empty()) return std::nullopt;
  const Column& column = *job.used[0];
  const bool is_above = failure.value > failure.upper;
  if (metric.is(is_above ? "max_length" : "min_length"))
    return beyond_bounds("length(" + column.label() + ")", failure);
  if (column.kind() != Kind::number) return std::nullopt;
  const std::string number = finite_number(data, column);
  if (metric.is(is_above ? "maximum" : "minimum")) return beyond_bounds(number, failure);
  if (metric.is("zeros_count") && is_above) return breaking(number + " = 0", 0);
  if (metric.is("mean")) return Suspects{number, failure.lower, failure.upper};
  if (metric.is("sum")) return Suspects{number, failure.lower, failure.upper, true};
  return std::nullopt;
}

/// A signal that is the share of cells for which `test` holds.
Suspects share_of(const std::string& test, const std::string& counted, const Failure& failure) {
  const bool rose = failure.value > failure.upper;
  return {.reading = fmt::format("CASE WHEN {} THEN {} END", counted, one_where(test)),
          .lower = failure.lower,
          .upper = failure.upper,
          .offending = fmt::format("{} AND {}({})", counted, rose ? "" : "NOT ", test)};
}

Suspects typical_size_of(const std::string& size, const Failure& failure) {
  return {fmt::format("CASE WHEN {0} > 0 THEN ln({0}) END", size), std::log(failure.lower), std::log(failure.upper)};
}

/// What the test is made on. Empty where the column has no such thing.
std::string subject_of(const Dataset& data, const Column& column, CellTest::Of of) {
  if (of == CellTest::Of::number) return column.kind() == Kind::number ? finite_number(data, column) : "";
  if (of == CellTest::Of::text && !column.stored_type.empty()) return column.label();
  return of == CellTest::Of::nothing ? "" : column.cell();
}

/// Empty where the database cannot make the test.
std::string sql_of(const Dataset& data, SignalKind signal, const std::string& subject) {
  const CellTest& test = signal->cells;
  if (test.sql != nullptr) return spell(test.sql, subject);
  if (test.pattern != nullptr) return data.dialect().finds(subject, test.pattern);
  if (!data.dialect().calls_back) return "";
  const std::string function = data.engine().text_function(
      signal.name(), [holds = test.holds](std::string_view cell) { return holds(cell) ? 1.0 : 0.0; });
  return fmt::format("{}({}) = 1", function, subject);
}

std::optional<Suspects> of_cells(const Dataset& data, SignalKind signal, const std::string& subject,
                                 const Failure& failure) {
  const CellTest& test = signal->cells;
  if (test.form == CellTest::Form::extreme) return beyond_bounds(subject, failure, k_beyond_extreme);
  if (test.form == CellTest::Form::decile) {
    // Where the last decile has fallen, no cell is to blame for it.
    if (signal.is("high_decile") && failure.value <= failure.upper) return std::nullopt;
    return beyond_bounds(subject, failure, k_beyond_decile);
  }
  const std::string sql = sql_of(data, signal, subject);
  if (sql.empty()) return std::nullopt;
  if (test.form == CellTest::Form::size) return typical_size_of(sql, failure);
  return share_of(sql, test.of == CellTest::Of::cell ? "true" : subject + " IS NOT NULL", failure);
}

/// The few cells that have made text of a text file's numbers or times.
std::optional<Suspects> of_another_kind(const Dataset& data, const Column& column) {
  const Kind meant = column.guess.leaning;
  if (column.kind() != Kind::text || !column.stored_type.empty() || (meant != Kind::number && meant != Kind::time))
    return std::nullopt;
  const std::string fits =
      data.engine().text_function(fmt::format("is {}", kind_name(meant)), [meant](std::string_view cell) {
        const bool is_of_kind = meant == Kind::time ? looks_like_time(cell) : looks_like_number(cell);
        return is_of_kind || may_mean_no_value(cell) ? 1.0 : 0.0;
      });
  return breaking(fmt::format("{}({}) = 0", fits, column.cell()), 0);
}

}  // namespace

Suspects breaking(const std::string& offending, double allowed_share) {
  return {.reading = one_where(offending), .lower = 0, .upper = allowed_share, .offending = offending};
}

std::optional<Suspects> suspects_of_metric(const Dataset& data, const Metric& metric, const Job& job,
                                           const Failure& failure) {
  std::optional<Suspects> suspects = of_plain_metric(data, metric, job, failure);
  if (!suspects) return suspects;
  suspects->filter = job.filter;
  suspects->columns = job.used;
  return suspects;
}

std::optional<Suspects> suspects_of_signal(const Dataset& data, SignalKind signal, const Failure& failure) {
  const Column* column = failure.columns.size() == 1 ? data.find(failure.columns[0]) : nullptr;
  if (column == nullptr || column->kind() == Kind::other) return std::nullopt;
  const std::string subject = subject_of(data, *column, signal->cells.of);
  std::optional<Suspects> suspects = signal.is("kind_changed") ? of_another_kind(data, *column)
                                     : subject.empty()         ? std::nullopt
                                                               : of_cells(data, signal, subject, failure);
  if (suspects) suspects->columns = {column};
  return suspects;
}

std::string in_period_sql(Dataset& data, const std::optional<Slicing>& slicing) {
  if (!slicing) return "true";
  Usage settled;
  const SlicingSql sql = render_slicing(data, *slicing, settled);
  return fmt::format("({}) AND {} IS NOT NULL", sql.in_range.empty() ? "true" : sql.in_range, sql.period);
}

std::string in_segment_sql(const Dataset& data, const Tags& segment) {
  Names conditions{"true"};
  for (const auto& [name, label] : segment)
    conditions.push_back(fmt::format("coalesce({}, '') = {}", data.column(name).label(), sql_text(label)));
  return join(conditions, " AND ");
}

std::string rows_in_question(Dataset& data, const std::string& rows, const std::optional<Slicing>& slicing,
                             const Suspects& suspects, const Tags& segment) {
  return fmt::format("FROM {} AS source WHERE ({}) AND {} AND {}", rows,
                     suspects.filter.empty() ? "true" : suspects.filter, in_period_sql(data, slicing),
                     in_segment_sql(data, segment));
}

}  // namespace tidemark
