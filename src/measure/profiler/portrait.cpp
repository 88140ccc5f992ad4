#include "measure/profiler/portrait.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/database/sql.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {
namespace {

constexpr double k_bins = 12;
/// So that a statement stays within every engine's limit of aggregates.
constexpr std::size_t k_spreads_in_a_scan = 100;

/// Each takes some megabytes, however few its values.
constexpr std::size_t k_distinct_counts_in_a_scan = 50;

/// Well below the numbers that a profile tells apart by their spelling.
constexpr double k_short_numbers = 1e13;

/// Whether the profile tells its values apart as `count_distinct` does, so that a whole sample spares a scan.
bool are_told_apart_alike(const Dataset& data, const ColumnProfile& profile) {
  const Column& column = data.column(profile.name);
  if (!data.shows_rows() || column.kind() != profile.kind || column.guess.doubt != Doubt::none) return false;
  if (column.kind() != Kind::number) return column.kind() == Kind::text;
  const bool are_short = profile.numbers && std::max(-profile.numbers->quantiles.lowest,
                                                     profile.numbers->quantiles.highest) < k_short_numbers;
  return are_short && !column.has_twins && !column.is_compared_as_text() && !column.guess.non_finite &&
         !column.stored_type.starts_with("DECIMAL");
}

void count_distinct_values(Dataset& data, std::span<ColumnPortrait* const> columns) {
  std::vector<Request> requests;
  for (const ColumnPortrait* column : columns) {
    const Node mapping = Node::Map{{"type", "count_distinct"}, {"column", column->profile.name}};
    requests.push_back({Metric::parse({mapping, "", "metric"})});
  }
  const std::vector<Measured> results = Measurer{data, {}}.measure(requests);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].error) columns[i]->distinct = results[i].at({}).value;
  }
}

void add_distinct_counts(Dataset& data, Portrait& portrait) {
  std::vector<ColumnPortrait*> uncounted;
  for (ColumnPortrait& column : portrait.columns) {
    if (portrait.sampled == portrait.rows && are_told_apart_alike(data, column.profile)) {
      column.distinct = column.profile.distinct;
    } else {
      uncounted.push_back(&column);
    }
  }
  for (std::size_t first = 0; first < uncounted.size(); first += k_distinct_counts_in_a_scan)
    count_distinct_values(
        data, std::span{uncounted}.subspan(first, std::min(k_distinct_counts_in_a_scan, uncounted.size() - first)));
}

struct Spreading {
  ColumnPortrait* column;
  std::string number;
};

std::size_t bins_for(const Spread& spread, const ColumnProfile& profile) {
  const bool is_whole = profile.numbers && profile.numbers->whole == profile.numbers->count;
  const double width = spread.most - spread.least;
  return static_cast<std::size_t>(width == 0 ? 1 : is_whole ? std::min(k_bins, std::floor(width) + 1) : k_bins);
}

void measure_spreads(Dataset& data, std::span<const Spreading> columns) {
  Names numbers;
  Names ends;
  for (const Spreading& one : columns) {
    ends.push_back(fmt::format("min(x{0}), max(x{0})", numbers.size()));
    numbers.push_back(fmt::format("CASE WHEN {} THEN {} END AS x{}", data.dialect().is_finite(one.number), one.number,
                                  numbers.size()));
  }
  const std::string from =
      fmt::format(" FROM (SELECT {} FROM {} AS source) AS numbers", join(numbers, ", "), data.rows());
  const Row found = data.query("SELECT " + join(ends, ", ") + from)[0];
  Names counts;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (found[2 * i].is_null()) continue;
    Spread& spread = columns[i].column->spread.emplace(Spread{found[2 * i].number(), found[2 * i + 1].number()});
    spread.counts.resize(bins_for(spread, columns[i].column->profile));
    for (std::size_t bin = 0; bin < spread.counts.size(); ++bin) {
      const double start =
          std::lerp(spread.least, spread.most, static_cast<double>(bin) / static_cast<double>(spread.counts.size()));
      counts.push_back(sql_double(fmt::format("count(CASE WHEN x{} >= {} THEN 1 END)", i, sql_number(start))));
    }
  }
  if (counts.empty()) return;
  const Row from_each_start = data.query("SELECT " + join(counts, ", ") + from)[0];
  auto cell = from_each_start.begin();
  for (const Spreading& one : columns) {
    if (!one.column->spread) continue;
    std::vector<double>& bins = one.column->spread->counts;
    for (double& bin : bins) bin = (cell++)->number();
    for (std::size_t bin = 0; bin + 1 < bins.size(); ++bin) bins[bin] -= bins[bin + 1];
  }
}

void add_spreads(Dataset& data, Portrait& portrait) {
  std::vector<Spreading> spreading;
  for (ColumnPortrait& one : portrait.columns) {
    const Column& column = data.column(one.profile.name);
    if (one.profile.kind == Kind::number && column.kind() == Kind::number)
      spreading.push_back({&one, sql_double(column.value())});
    if (column.kind() == Kind::time) spreading.push_back({&one, sql_double(data.millis(column))});
  }
  for (std::size_t first = 0; first < spreading.size(); first += k_spreads_in_a_scan)
    measure_spreads(data, std::span{spreading}.subspan(first, std::min(k_spreads_in_a_scan, spreading.size() - first)));
}

/// A watch reads 03/04/26 as the date that is nearest to its night. A profile has no night to go by.
void forget_doubtful_times(Dataset& data, ColumnProfile& profile) {
  if (!profile.times || data.column(profile.name).guess.doubt == Doubt::none) return;
  profile.times.reset();
  data.notice(fmt::format("the dates of {} can be read in several ways, so it has no quantiles; see --date-format",
                          excerpt(profile.name)));
}

}  // namespace

Portrait take_portrait(Dataset& data, const ProfileOptions& options) {
  const TableProfile table = take_profiles(data, {}, options).at({}).table;
  Portrait portrait{table.rows, table.sampled};
  for (const ColumnProfile& column : table.columns) portrait.columns.push_back({column});
  if (table.rows == 0) {
    for (const Column& column : data.columns()) portrait.columns.push_back({{column.name}, 0});
    return portrait;
  }
  add_distinct_counts(data, portrait);
  add_spreads(data, portrait);
  for (ColumnPortrait& column : portrait.columns) forget_doubtful_times(data, column.profile);
  return portrait;
}

}  // namespace tidemark
