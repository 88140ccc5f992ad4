#include "measure/analyzer/slicing.hpp"

#include <fmt/core.h>

#include "data/database/sql.hpp"
#include "data/dataset/binder.hpp"

namespace tidemark {
namespace {

constexpr std::int64_t k_most_remote_periods = 2'000'000;
constexpr std::size_t k_most_runs = 1000;

/// On the bare column, so that the engine can use an index or skip partitions.
std::string remote_range(const Dataset& data, const Column& times, TimeRange range) {
  const std::string column = times.value();
  const auto instant = [&](Timestamp time) {
    return spell(times.needs_zone() ? data.dialect().local_time : data.dialect().instant,
                 sql_number(static_cast<double>(to_millis(time)) / 1000), sql_text(data.engine().zone().name()));
  };
  Names tests{"true"};
  if (range.from != Timestamp::min()) tests.push_back(column + " >= " + instant(range.from));
  if (range.to != Timestamp::max()) tests.push_back(column + " < " + instant(range.to + k_instant));
  return join(tests, " AND ");
}

/// Our own calendar, spelt out as runs of periods of one length, so that no engine's idea of a week or a zone matters.
std::string remote_period(const Dataset& data, const std::string& millis, const Duration& period, TimeRange range) {
  const Zone& zone = data.engine().zone();
  const Error too_many{{data.name()},
                       fmt::format("from {} to {} are too many periods", zone.brief(range.from), zone.brief(range.to)),
                       "a stray date may be the cause; set --from and --to"};
  if ((range.to - range.from) / period.nominal() > k_most_remote_periods) throw Error{too_many};
  Names runs;
  for (Timestamp start = zone.period_start(range.from, period), end; start <= range.to; start = end) {
    end = zone.next_period(start, period);
    const Millis length = end - start;
    while (end <= range.to && zone.next_period(end, period) - end == length) end += length;
    runs.push_back(fmt::format("WHEN {0} < {1} THEN {2} + floor(({0} - {2}) / {3}) * {3}", millis, to_millis(end),
                               sql_number(static_cast<double>(to_millis(start))), length.count()));
    if (runs.size() > k_most_runs) throw Error{too_many};
  }
  return "CASE " + join(runs, " ") + " END";
}

SlicingSql remote_slicing(Dataset& data, const Slicing& slicing, const std::string& millis) {
  const Column& times = data.column(slicing.time_column);
  const std::string column = times.value();
  const Zone& zone = data.engine().zone();
  TimeRange range = slicing.range;
  if (range.from == Timestamp::min() || range.to == Timestamp::max()) {
    const Row ends =
        data.query(fmt::format("SELECT min({0}), max({0}) FROM {1} AS source WHERE {2} AND abs({0}) < 1e15", millis,
                               data.rows(), remote_range(data, times, range)))[0];
    range = {from_millis(ends[0].number_or(0)),
             zone.next_period(from_millis(ends[1].number_or(0)), slicing.period) - k_instant};
    range = {std::max(zone.period_start(range.from, slicing.period), slicing.range.from),
             std::min(range.to, slicing.range.to)};
    if (ends[0].is_null()) return {"CAST(NULL AS DOUBLE PRECISION)", column + " IS NULL"};
  }
  return {remote_period(data, millis, slicing.period, range),
          fmt::format("({} OR {} IS NULL)", remote_range(data, times, range), column)};
}

}  // namespace

std::string render_since(Dataset& data, const std::string& time_column, Timestamp from) {
  const Column& column = data.column(time_column);
  const std::string millis = data.millis(column);
  if (data.dialect().calls_back) return fmt::format("coalesce({} >= {}, true)", millis, to_millis(from));
  return fmt::format("({} OR {} IS NULL)", remote_range(data, column, {.from = from}), column.value());
}

SlicingSql render_slicing(Dataset& data, const Slicing& slicing, Usage& usage) {
  const std::string millis = Binder{data, usage}.millis(slicing.time_column);
  if (!data.dialect().calls_back) return remote_slicing(data, slicing, millis);
  const std::string start = data.engine().number_function(
      fmt::format("period {}", slicing.period.nominal().count()),
      [zone = data.engine().zone(), period = slicing.period](double time) {
        return static_cast<double>(to_millis(zone.period_start(from_millis(time), period)));
      });
  return {fmt::format("{}({})", start, millis),
          fmt::format("coalesce({} BETWEEN {} AND {}, true)", millis,
                      sql_number(static_cast<double>(to_millis(slicing.range.from))),
                      sql_number(static_cast<double>(to_millis(slicing.range.to))))};
}

}  // namespace tidemark
