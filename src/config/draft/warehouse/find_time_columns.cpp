// A table is cut by the column that tells when its rows were added. Where that is in doubt it stays whole, which is
// safe.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "config/draft/warehouse/surveyed_table.hpp"

namespace tidemark {
namespace {

constexpr std::int64_t k_recent_days = 28;
constexpr std::int64_t k_fewest_days = 3;
/// Of the recent days, so many have rows. Working days are five in seven.
constexpr double k_least_busy = 0.5;
/// With fewer a day, the whole table says more than one day's rows.
constexpr double k_fewest_daily_rows = 5;
constexpr double k_most_undated = 0.01;
/// The newest day is at least so full, beside those of the other tables. Otherwise its rows come after their night.
constexpr double k_least_current = 0.4;
/// Rows that are a tenth of the table apart are so often in the order of their keys, even if some come late.
constexpr double k_least_in_order = 0.95;
/// Of a column that tells of updates, so many cells are still the row's own time.
constexpr double k_least_untouched = 0.02;

double middle_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

double rows_on(const SurveyedColumn& column, std::int64_t day) {
  const auto found = column.days.find(day);
  return found != column.days.end() ? found->second.rows : 0;
}

bool is_named_as_update(const std::string& name) {
  return has_word(name, {"upd", "modif", "chang", "edit", "last", "mtime", "synced"});
}
bool is_named_as_arrival(const std::string& name) {
  return has_word(name, {"creat", "insert", "load", "ingest", "receiv", "arriv"});
}

/// Whether it has rows on most of the days up to `last`, and hardly any that lie ahead.
bool is_daily(const SurveyedTable& table, const SurveyedColumn& column, std::int64_t last) {
  if (column.days.empty() || column.filled < (1 - k_most_undated) * table.survey.rows) return false;
  const std::int64_t span = std::min(k_recent_days, last - column.days.begin()->first + 1);
  std::vector<double> busy;
  double ahead = 0;
  for (auto day = column.days.upper_bound(last - span); day != column.days.end(); ++day) {
    if (day->first <= last) busy.push_back(day->second.rows);
    if (day->first > last + 1) ahead += day->second.rows;
  }
  return span >= k_fewest_days && static_cast<double>(busy.size()) >= k_least_busy * static_cast<double>(span) &&
         (middle_of(busy) >= k_fewest_daily_rows || table.is_in_key(column.name)) && 2 * ahead < middle_of(busy);
}

/// The rows of the last day that usually has some, as a share of what is usual on that weekday.
double fullness_of(const SurveyedColumn& column, std::int64_t last) {
  for (std::int64_t day = last; day > last - 7; --day) {
    std::vector<double> before;
    for (std::int64_t then = day - 7; then > last - k_recent_days && then >= column.days.begin()->first; then -= 7)
      before.push_back(rows_on(column, then));
    if (before.empty()) before.push_back(rows_on(column, day - 1));
    if (middle_of(before) > 0) return std::min(1.0, rows_on(column, day) / middle_of(before));
  }
  return 0;
}

/// The newest that most tables have reached. A copy of a warehouse may be long past.
std::int64_t last_day_of(const SurveyedTables& tables, std::int64_t yesterday) {
  std::map<std::int64_t, std::set<const SurveyedTable*>, std::greater<>> reached;
  for (const SurveyedTable& table : tables) {
    for (const SurveyedColumn& column : table.survey.columns) {
      const auto end = column.days.upper_bound(yesterday);
      if (end != column.days.begin() && is_daily(table, column, std::prev(end)->first))
        reached[std::prev(end)->first].insert(&table);
    }
  }
  const auto most = std::ranges::max_element(reached, {}, [](const auto& day) { return day.second.size(); });
  return most != reached.end() ? most->first : yesterday;
}

/// The sample's rows as they were added. None where that is not known.
std::vector<std::size_t> order_of_arrival(const SurveyedTable& table) {
  const SurveyedColumn* key = table.serial_key();
  if (key == nullptr && !table.survey.keeps_order) return {};
  std::vector<std::size_t> rows(table.survey.columns[0].sample.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (key != nullptr)
    std::ranges::sort(rows, {}, [&](std::size_t row) { return parse_number(key->sample[row].value_or("")); });
  return rows;
}

/// Of the rows that are so far apart, the share of which the later one is of no earlier day.
double share_in_order(const SurveyedColumn& column, const std::vector<std::size_t>& rows, std::size_t apart) {
  const auto day_of = [&](std::size_t place) {
    return std::floor(column.times[rows[place]] / static_cast<double>(k_day.count()));
  };
  double out_of_order = 0;
  for (std::size_t i = apart; i < rows.size(); ++i) out_of_order += day_of(i) < day_of(i - apart) ? 1 : 0;
  return 1 - out_of_order / static_cast<double>(std::max<std::size_t>(1, rows.size() - apart));
}

/// Of the sampled rows.
template <class Test>
double share_where(const SurveyedColumn& a, const SurveyedColumn& b, const Test& test) {
  double rows = 0;
  for (std::size_t row = 0; row < a.times.size(); ++row) rows += test(a.times[row], b.times[row]) ? 1 : 0;
  return rows / static_cast<double>(std::max<std::size_t>(1, a.times.size()));
}

bool tells_of_updates(const SurveyedColumn& column, const SurveyedColumn& time) {
  if (&column == &time || column.days.empty() || share_where(column, time, std::less{}) > k_most_undated) return false;
  const auto is_days_later = [](double a, double b) { return a - b > static_cast<double>(k_day.count()); };
  return is_named_as_update(column.name) ||
         (share_where(column, time, std::equal_to{}) >= k_least_untouched &&
          share_where(column, time, is_days_later) >= k_least_untouched && !is_named_as_arrival(column.name));
}

const SurveyedColumn* best_time_column(const SurveyedTable& table, std::vector<const SurveyedColumn*> daily) {
  const std::vector<std::size_t> rows = order_of_arrival(table);
  std::erase_if(daily, [&](const SurveyedColumn* column) {
    const bool is_out_of_order =
        table.serial_key() != nullptr && share_in_order(*column, rows, rows.size() / 10) < k_least_in_order;
    return is_named_as_update(column->name) || (is_out_of_order && !is_named_as_arrival(column->name));
  });
  const auto best = std::ranges::max_element(daily, {}, [&](const SurveyedColumn* column) {
    const auto later_ones = std::ranges::count_if(daily, [&](const SurveyedColumn* other) {
      return share_where(*column, *other, std::less{}) > share_where(*column, *other, std::greater{});
    });
    return std::tuple{table.is_in_key(column->name), column->filled == table.survey.rows,
                      std::round(50 * share_in_order(*column, rows, std::min<std::size_t>(1, rows.size()))),
                      later_ones};
  });
  return best != daily.end() ? *best : nullptr;
}

}  // namespace

void find_time_columns(SurveyedTables& tables, const std::string& wanted, std::int64_t today) {
  const std::int64_t last = last_day_of(tables, today - 1);
  std::vector<std::vector<const SurveyedColumn*>> daily(tables.size());
  std::vector<double> fullness;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (const SurveyedColumn& column : tables[i].survey.columns) {
      if (!is_daily(tables[i], column, last)) continue;
      daily[i].push_back(&column);
      fullness.push_back(fullness_of(column, last));
    }
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    SurveyedTable& table = tables[i];
    std::erase_if(daily[i], [&](const SurveyedColumn* column) {
      return fullness_of(*column, last) < k_least_current * middle_of(fullness);
    });
    const SurveyedColumn* time = wanted.empty() ? nullptr : table.survey.column(wanted);
    if (time == nullptr || (time->days.empty() && table.survey.rows > 0))
      time = daily[i].empty() ? nullptr : best_time_column(table, daily[i]);
    if (time == nullptr) continue;
    table.facts.time_column = time->name;
    for (const SurveyedColumn& column : table.survey.columns) {
      if (tells_of_updates(column, *time) && (table.facts.updated_column.empty() || is_named_as_update(column.name)))
        table.facts.updated_column = column.name;
    }
  }
}

}  // namespace tidemark
