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

Suspects breaking(const std::string& offending, double allowed_share) {
  return {.reading = one_where(offending), .lower = 0, .upper = allowed_share, .offending = offending};
}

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

std::optional<Suspects> of_number_signal(const std::string& number, const std::string& signal, const Failure& failure) {
  const std::string is_number = number + " IS NOT NULL";
  if (signal == "zero_share") return share_of(number + " = 0", is_number, failure);
  if (signal == "negative_share") return share_of(number + " < 0", is_number, failure);
  if (signal == "whole_share") return share_of(fmt::format("{0} = floor({0})", number), is_number, failure);
  if (signal == "magnitude") return typical_size_of("abs(" + number + ")", failure);
  if (is_one_of(signal, {"lowest", "highest"})) return beyond_bounds(number, failure, k_beyond_extreme);
  if (signal == "low_decile" || (signal == "high_decile" && failure.value > failure.upper))
    return beyond_bounds(number, failure, k_beyond_decile);
  return std::nullopt;
}

std::optional<Suspects> of_text_signal(const Dataset& data, const std::string& text, const std::string& signal,
                                       const Failure& failure) {
  const std::string is_filled = text + " IS NOT NULL";
  const auto share = [&](const char* test) { return share_of(spell(test, text), is_filled, failure); };
  if (signal == "padded_share") return share("{0} <> trim({0})");
  if (signal == "upper_case_share") return share("{0} = upper({0}) AND {0} <> lower({0})");
  if (signal == "lower_case_share") return share("{0} = lower({0}) AND {0} <> upper({0})");
  if (signal == "non_ascii_share") return share_of(data.dialect().finds(text, "[^\x01-\x7f]"), is_filled, failure);
  if (signal == "text_length") return typical_size_of("length(" + text + ")", failure);
  if (!data.dialect().calls_back || !is_one_of(signal, {"placeholder_share", "garbled_share"})) return std::nullopt;
  const auto test = signal == "placeholder_share" ? is_placeholder : is_garbled;
  const std::string function =
      data.engine().text_function(signal, [test](std::string_view cell) { return test(cell) ? 1.0 : 0.0; });
  return share_of(fmt::format("{}({}) = 1", function, text), is_filled, failure);
}

}  // namespace

std::optional<Suspects> suspects_of_metric(const Dataset& data, const Metric& metric, const Job& job,
                                           const Failure& failure) {
  std::optional<Suspects> suspects = of_plain_metric(data, metric, job, failure);
  if (!suspects) return suspects;
  suspects->filter = job.filter;
  suspects->columns = job.used;
  return suspects;
}

std::optional<Suspects> suspects_of_signal(const Dataset& data, const std::string& signal, const Failure& failure) {
  const Column* column = failure.columns.size() == 1 ? data.find(failure.columns[0]) : nullptr;
  if (column == nullptr || column->kind() == Kind::other) return std::nullopt;
  std::optional<Suspects> suspects;
  if (signal == "completeness") suspects = share_of(column->cell() + " IS NOT NULL", "true", failure);
  if (!suspects && column->kind() == Kind::number)
    suspects = of_number_signal(finite_number(data, *column), signal, failure);
  if (!suspects)
    suspects = of_text_signal(data, column->stored_type.empty() ? column->cell() : column->label(), signal, failure);
  if (suspects) suspects->columns = {column};
  return suspects;
}

std::string rows_in_question(Dataset& data, const std::string& rows, const std::optional<Slicing>& slicing,
                             const Suspects& suspects, const Tags& segment) {
  Names conditions{suspects.filter.empty() ? "true" : suspects.filter};
  if (slicing) {
    Usage settled;
    const SlicingSql sql = render_slicing(data, *slicing, settled);
    conditions.insert(conditions.end(), {sql.in_range, sql.period + " IS NOT NULL"});
  }
  for (const auto& [name, label] : segment)
    conditions.push_back(fmt::format("coalesce({}, '') = {}", data.column(name).label(), sql_text(label)));
  std::erase(conditions, "");
  return fmt::format("FROM {} AS source WHERE ({})", rows, join(conditions, ") AND ("));
}

}  // namespace tidemark
