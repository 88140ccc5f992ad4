#include "measure/profiler/table_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/database/sql.hpp"
#include "logic/model/bounds.hpp"
#include "measure/profiler/cell_sql.hpp"

namespace tidemark {
namespace {

constexpr double k_surveyed_rows = 2'000;
/// Keys and times stand early, or else among the last few.
constexpr std::size_t k_first_surveyed = 120;
constexpr std::size_t k_last_surveyed = 10;
constexpr std::size_t k_most_time_columns = 6;
// Text and numbers are times only where all but a few lie between 1990 and 2100.
constexpr double k_earliest_time = 6.3e11;
constexpr double k_latest_time = 4.1e12;
constexpr double k_least_share_of_times = 0.98;

std::string label_text(const Column& column) { return "CAST(" + column.label() + " AS VARCHAR)"; }

class Surveyor {
 public:
  explicit Surveyor(Dataset& data) : data_{data}, survey_{.keeps_order = data.shows_rows()} {
    Usage usage;
    for (const Column& column : data.columns()) {
      if (column.kind() == Kind::other ||
          (column.index >= k_first_surveyed && column.index + k_last_surveyed < data.columns().size()))
        continue;
      columns_.push_back(&column);
      usage[column.index].as_key = true;
    }
    data.confirm(usage);
    for (const Column* column : columns_) survey_.columns.push_back({column->name, column->kind()});
  }

  TableSurvey run() && {
    count();
    if (survey_.rows == 0 || columns_.empty()) return std::move(survey_);
    sample();
    std::size_t dated = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (dated < k_most_time_columns && holds_times(i) && count_days(i)) ++dated;
    }
    return std::move(survey_);
  }

 private:
  [[nodiscard]] std::string number_of(const Column& column) const {
    const std::string number = sql_double(column.kind() == Kind::number ? column.value() : "NULL");
    return fmt::format("CASE WHEN {} THEN {} END", data_.dialect().is_finite(number), number);
  }

  [[nodiscard]] std::string millis_of(const Column& column) const {
    try {
      return sql_double(data_.millis(column));
    } catch (const Error&) {
      return sql_double("NULL");  // It holds no times.
    }
  }

  void count() {
    Names selected{sql_double("count(*)")};
    for (const Column* column : columns_) {
      selected.push_back(sql_double("count(" + column->cell() + ")"));
      for (const char* fold : {"max(abs({0} - floor({0})))", "min({0})", "max({0})", "sum({0})"})
        selected.push_back(spell(fold, number_of(*column)));
    }
    const Row row = data_.query(fmt::format("SELECT {} FROM {} AS source", join(selected, ", "), data_.rows()))[0];
    auto cell = row.begin();
    survey_.rows = (cell++)->number();
    for (SurveyedColumn& column : survey_.columns) {
      column.filled = (cell++)->number();
      column.is_whole = (cell++)->number_or(1) == 0;
      for (double* number : {&column.least, &column.most, &column.sum}) *number = (cell++)->number_or(0);
    }
  }

  void sample() {
    Names selected;
    for (const Column* column : columns_) selected.insert(selected.end(), {label_text(*column), millis_of(*column)});
    const std::string sql = fmt::format("SELECT {} FROM {} AS source WHERE mod({}, {:.0f}) = 0 LIMIT {:.0f}",
                                        join(selected, ", "), data_.rows(), hash_of(data_, columns_),
                                        std::ceil(survey_.rows / k_surveyed_rows), 2 * k_surveyed_rows);
    for (const Row& row : data_.query(sql)) {
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        survey_.columns[i].sample.push_back(row[2 * i].is_null() ? std::nullopt : std::optional{row[2 * i].text()});
        survey_.columns[i].times.push_back(row[2 * i + 1].number_or(k_no_value));
      }
    }
  }

  [[nodiscard]] bool holds_times(std::size_t place) const {
    const SurveyedColumn& column = survey_.columns[place];
    const auto filled = std::ranges::count_if(column.sample, [](const auto& cell) { return cell.has_value(); });
    const auto times =
        std::ranges::count_if(column.times, [](double time) { return time > k_earliest_time && time < k_latest_time; });
    return times > 0 && static_cast<double>(times) >= k_least_share_of_times * static_cast<double>(filled);
  }

  /// False if a run could not cut the table by that column.
  bool count_days(std::size_t place) {
    const Column& time = *columns_[place];
    data_.confirm({{time.index, {.as_time = true}}});
    if (!time.not_a_time.empty()) return false;
    const Timestamp now = clock_now();
    const Millis offset = data_.engine().zone().wall(now).time_since_epoch() - now.time_since_epoch();
    Names selected{fmt::format("floor(({} + {}) / {})", millis_of(time), offset.count(), k_day.count()),
                   sql_double("count(*)")};
    for (const Column* column : columns_) selected.push_back("sum(" + number_of(*column) + ")");
    for (const Row& row :
         data_.query(fmt::format("SELECT {} FROM {} AS source WHERE abs({}) < {} GROUP BY 1", join(selected, ", "),
                                 data_.rows(), millis_of(time), k_latest_time))) {
      DayTotals& day = survey_.columns[place].days[static_cast<std::int64_t>(row[0].number())];
      day.rows = row[1].number();
      for (const Node& sum : std::span{row}.subspan(2)) day.sums.push_back(sum.number_or(0));
    }
    return true;
  }

  Dataset& data_;
  TableSurvey survey_;
  std::vector<const Column*> columns_;
};

}  // namespace

const SurveyedColumn* TableSurvey::column(const std::string& name) const {
  const auto found = std::ranges::find(columns, lower(name), [](const SurveyedColumn& one) { return lower(one.name); });
  return found != columns.end() ? &*found : nullptr;
}

TableSurvey survey_table(Dataset& data) { return Surveyor{data}.run(); }

std::vector<double> count_distinct(Dataset& data, const std::vector<Names>& keys) {
  if (keys.empty()) return {};
  Names selected;
  for (const Names& key : keys) {
    std::vector<const Column*> columns;
    for (const std::string& name : key) columns.push_back(&data.column(name));
    selected.push_back(sql_double("count(DISTINCT " + hash_of(data, columns) + ")"));
  }
  std::vector<double> counts;
  const Table found = data.query(fmt::format("SELECT {} FROM {} AS source", join(selected, ", "), data.rows()));
  for (const Node& count : found[0]) counts.push_back(count.number());
  return counts;
}

std::set<std::string> labels_found(Dataset& data, const std::string& column, const std::set<std::string>& labels) {
  const Column& own = data.column(column);
  data.confirm({{own.index, {.as_key = true}}});
  std::set<std::string> found;
  for (const Row& row : data.query(fmt::format("SELECT {0} FROM {1} AS source WHERE {0} IN ({2})", label_text(own),
                                               data.rows(), sql_texts({labels.begin(), labels.end()}))))
    found.insert(row[0].text());
  return found;
}

}  // namespace tidemark
