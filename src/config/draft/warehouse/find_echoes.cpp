#include <algorithm>
#include <cmath>
#include <numeric>

#include "config/draft/keys.hpp"
#include "config/draft/warehouse/surveyed_table.hpp"

namespace tidemark {
namespace {

/// Smaller totals, and round ones, agree by chance.
constexpr double k_least_telling_total = 1'000;
constexpr double k_same_total = 1e-7;
constexpr std::size_t k_days_compared = 28;
constexpr std::size_t k_fewest_days_compared = 7;
/// Of the days, so many may differ, such as those whose rows are still coming.
constexpr double k_most_odd_days = 0.3;
// How far a day's ratio may be from that of all days: for a copy, and for a summary that leaves some rows out.
constexpr double k_copied = 0.001;
constexpr double k_filtered = 0.04;
constexpr double k_rows_to_a_summary = 3;

/// One sum, or the rows, by one column of times.
struct DailySeries {
  std::int64_t last_day = 0;
  std::vector<double> values{};  ///< The newest first.
};

struct TableSums {
  std::vector<double> sums;
  std::vector<DailySeries> series;
};

/// The places of those that are amounts.
std::vector<std::size_t> amount_places(const SurveyedTable& table) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < table.survey.columns.size(); ++i) {
    const SurveyedColumn& column = table.survey.columns[i];
    if (column.kind == Kind::number && column.days.empty() && column.least < column.most &&
        !table.is_in_key(column.name) && !is_named_like_key(column.name))
      places.push_back(i);
  }
  return places;
}

TableSums totals_of(const SurveyedTable& table) {
  TableSums totals;
  const std::vector<std::size_t> places = amount_places(table);
  for (const std::size_t place : places) totals.sums.push_back(table.survey.columns[place].sum);
  for (const SurveyedColumn& time : table.survey.columns) {
    if (time.days.size() < k_fewest_days_compared) continue;
    const std::int64_t last = time.days.rbegin()->first;
    std::vector<DailySeries> own(places.size() + 1, {last, std::vector<double>(k_days_compared)});
    for (auto day = time.days.upper_bound(last - std::int64_t{k_days_compared}); day != time.days.end(); ++day) {
      const auto age = static_cast<std::size_t>(last - day->first);
      for (std::size_t i = 0; i < places.size(); ++i) own[i].values[age] = day->second.sums[places[i]];
      own.back().values[age] = day->second.rows;
    }
    std::ranges::move(own, std::back_inserter(totals.series));
  }
  return totals;
}

/// Whether `part` is the same share of `whole` on most days, while that varies by more.
bool goes_with(const DailySeries& part, const DailySeries& whole, bool may_be_filtered) {
  const std::int64_t last = std::min(part.last_day, whole.last_day);
  const auto skipped = static_cast<std::size_t>(std::max(part.last_day, whole.last_day) - last);
  if (skipped + k_fewest_days_compared > k_days_compared) return false;
  const std::span parts =
      std::span{part.values}.subspan(static_cast<std::size_t>(part.last_day - last), k_days_compared - skipped);
  const std::span wholes =
      std::span{whole.values}.subspan(static_cast<std::size_t>(whole.last_day - last), parts.size());
  const double sum = std::accumulate(wholes.begin(), wholes.end(), 0.0);
  const auto days = static_cast<double>(wholes.size()) - static_cast<double>(std::ranges::count(wholes, 0.0));
  const auto fits = [&](double ratio, double slack) {
    double odd = 0;
    double even = 0;
    for (std::size_t day = 0; day < parts.size() && odd <= k_most_odd_days * days; ++day) {
      if (wholes[day] == 0) continue;
      odd += std::abs(parts[day] / wholes[day] / ratio - 1) <= slack ? 0 : 1;
      even += std::abs(wholes[day] / sum * days - 1) <= slack ? 1 : 0;
    }
    return days >= k_fewest_days_compared && odd <= k_most_odd_days * days && 2 * even < days;
  };
  const double ratio = std::accumulate(parts.begin(), parts.end(), 0.0) / sum;
  return fits(1, k_copied) || fits(ratio, k_copied) ||
         (may_be_filtered && ratio >= 0.5 && ratio <= 1 && fits(ratio, k_filtered));
}

bool echoes(const TableSums& smaller, const TableSums& larger, bool may_be_filtered) {
  for (const double sum : smaller.sums) {
    const auto is_same = [&](double other) { return std::abs(sum - other) <= k_same_total * std::abs(sum); };
    if (std::abs(sum) >= k_least_telling_total && std::fmod(sum, 100) != 0 && std::ranges::any_of(larger.sums, is_same))
      return true;
  }
  return std::ranges::any_of(smaller.series, [&](const DailySeries& part) {
    return std::ranges::any_of(larger.series,
                               [&](const DailySeries& whole) { return goes_with(part, whole, may_be_filtered); });
  });
}

}  // namespace

Echoes find_echoes(const SurveyedTables& tables) {
  std::vector<TableSums> totals;
  std::ranges::transform(tables, std::back_inserter(totals), totals_of);
  Echoes found(tables.size());
  for (std::size_t small = 0; small < tables.size(); ++small) {
    const SurveyedTable& own = tables[small];
    const bool is_by_day = std::ranges::any_of(own.survey.columns, [&](const SurveyedColumn& column) {
      return !column.days.empty() && own.is_in_key(column.name);
    });
    for (std::size_t large = 0; large < tables.size(); ++large) {
      const double rows = tables[large].survey.rows;
      if (std::pair{own.survey.rows, small} >= std::pair{rows, large}) continue;
      if (!echoes(totals[small], totals[large],
                  (is_by_day || is_named_as_derived(own.name)) && k_rows_to_a_summary * own.survey.rows <= rows))
        continue;
      found[small].insert(large);
      found[large].insert(small);
    }
  }
  return found;
}

}  // namespace tidemark
