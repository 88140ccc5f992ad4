// Analyzers of the dataset as a whole.

#include <fmt/core.h>

#include <array>

#include <re2/re2.h>
#include <algorithm>
#include "data/database/sql.hpp"
#include "data/files/layout.hpp"
#include "measure/analyzer/analyzer.hpp"

namespace tidemark {
namespace {

/// Reads no rows. As the state of a part it is its own value, on which the parts must agree.
Plan known(Measurement measurement) {
  return {.finish = [measurement = std::move(measurement)](const State& /*state*/) { return measurement; }};
}

Plan size(Binding& /*with*/) {
  return {.aggregates = {{Fold::count, "1"}},
          .finish = [](const State& state) { return Measurement::of(state.number(0)); }};
}

Plan column_count(Binding& with) { return known(Measurement::of(static_cast<double>(with.data().columns().size()))); }

Plan column_exists(Binding& with) {
  const Dataset& data = with.data();
  if (with.metric().option("exact").flag())
    return known(Measurement::of(std::ranges::count(data.all_columns(), with.name(), &Column::name) > 0 ? 1 : 0));
  return known(Measurement::of(
      data.find(with.name()) != nullptr || data.find(numbered_name(with.name(), 1)) != nullptr ? 1 : 0));
}

Plan schema(Binding& with) {
  Node::Map types;
  // A stored struct's type names its fields already.
  for (const Column& column :
       with.data().format() == Format::json ? with.data().columns_and_fields() : with.data().columns()) {
    const std::string type = with.inspect(column).type();
    types.emplace_back(column.name, type.empty() ? Node{} : Node{type});
  }
  return known(Measurement::of_structure(types));
}

Measurement age_of(double seconds, bool are_dates) {
  const char* remark = seconds < 0 ? "it lies in the future, so its time zone may be wrong and a stall would show late"
                       : are_dates ? "a date without a time of day counts from its midnight"
                                   : "";
  return {.value = seconds, .remark = remark};
}

Plan freshness(Binding& with) {
  const std::int64_t now = to_millis(with.surroundings().now);
  // One row dated 2099 must not keep a stalled table fresh. A day's slack covers clocks and zones.
  const std::int64_t latest = now + k_day.count();
  const std::string time = with.millis(with.name());
  const Column& column = with.data().column(with.name());
  return {.aggregates = {{Fold::max, with.surroundings().portion == Portion::part
                                         ? time
                                         : fmt::format("CASE WHEN {0} <= {1} THEN {0} END", time, latest)},
                         {Fold::count, column.cell()}},
          .finish =
              [now, are_dates = column.kind() == Kind::time && column.guess.whole](const State& state) {
                if (state.has(0)) return age_of((static_cast<double>(now) - state.number(0)) / 1000, are_dates);
                return Measurement::undefined(state.number(1) > 0 ? "every time is more than a day in the future"
                                                                  : k_no_values.reason);
              },
          .is_current = [latest](const State& state) { return state.number(0) <= static_cast<double>(latest); }};
}

Plan column_names_match(Binding& with) {
  const RE2 pattern{with.metric().option("pattern").text(), RE2::Quiet};
  const std::span<const Column> columns = with.data().columns();
  const auto matching =
      std::ranges::count_if(columns, [&](const Column& column) { return RE2::PartialMatch(column.name, pattern); });
  return known(Measurement::of(static_cast<double>(matching) / static_cast<double>(columns.size())));
}

constexpr std::array k_table_analyzers{
    Analyzer{"size", size, Merges::yes},
    Analyzer{"column_count", column_count, Merges::yes},
    Analyzer{"column_exists", column_exists, Merges::yes},
    Analyzer{"schema", schema, Merges::yes},
    Analyzer{"freshness", freshness, Merges::yes},
    Analyzer{"column_names_match", column_names_match},
};

}  // namespace

std::span<const Analyzer> table_analyzers() { return k_table_analyzers; }

}  // namespace tidemark
