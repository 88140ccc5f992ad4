#include "measure/profiler/looking_back.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/database/sql.hpp"
#include "data/dataset/binder.hpp"
#include "measure/profiler/cell_sql.hpp"

namespace tidemark {
namespace {

constexpr const char* k_time = "\"tidemark:time\"";
// In place of a cohort's place.
constexpr int k_later = -1;
constexpr int k_undated = -2;
/// The cells of a result's row, before the digests.
enum ResultCell : std::size_t { place_cell, rows_cell, oldest_cell, updated_cell, first_digest_cell };

class LookBackScan {
 public:
  LookBackScan(Dataset& data, const WatchRule& rule, const TableScope& scope)
      : data_{data},
        scope_{scope},
        identity_{stated_columns(data, scope.facts.key)},
        seen_{.time_column = data.column(scope.facts.time_column).name, .cohorts = scope.cohorts()} {
    if (identity_.empty()) identity_ = {&data.column(seen_.time_column)};
    std::string method =
        fmt::format("{} {}", data.dialect().name, data.dialect().calls_back ? TIDEMARK_DUCKDB_VERSION : "");
    for (const Column* column : identity_) method += "\n" + column->name + "\n" + column->stored_type;
    for (const Column& column : data.columns_and_fields()) {
      if (column.kind() == Kind::other || !rule.watches(column.name) ||
          first_digest_cell + digested_.size() == data.dialect().most_aggregates)
        continue;
      digested_.push_back(&column);
      seen_.columns.push_back({column.name, text_id(method + "\n" + column.stored_type)});
    }
  }

  void run(Timestamp clock, Profile& profile) {
    Breach undated{BreachForm::undated, {seen_.time_column}};
    for (const Row& row : data_.query(statement())) {
      const double rows = row[rows_cell].number();
      const int place = static_cast<int>(row[place_cell].number());
      undated.of += rows;
      if (place == k_undated) undated.broken = rows;
      if (place == k_later) seen_.later_rows = rows;
      if (place >= 0) read_cohort(row, seen_.cohorts.at(static_cast<std::size_t>(place)));
    }
    // Data that is replayed is long past by the clock, and a run in the morning finds some rows of its own day.
    const double by_rows = std::round(seen_.later_rows / seen_.typical_rows());
    profile.ripeness =
        static_cast<int>(std::clamp<double>(std::min<double>(by_rows, -age_at(clock) - 1), 0, k_single_periods));
    profile.breaches.push_back(std::move(undated));
    profile.look_back = std::move(seen_);
  }

 private:
  [[nodiscard]] int age_at(Timestamp time) const {
    const Timestamp start = scope_.schedule.zone.period_start(time, scope_.schedule.step());
    return static_cast<int>(scope_.schedule.when(scope_.night).number() - scope_.schedule.when(start).number());
  }

  [[nodiscard]] std::string place_sql() const {
    std::string place = fmt::format("CASE WHEN {0} IS NULL THEN {1} WHEN {0} >= {2} THEN {3}", k_time, k_undated,
                                    to_millis(scope_.start_of(seen_.cohorts[0].youngest - 1)), k_later);
    for (std::size_t i = 0; i + 1 < seen_.cohorts.size(); ++i)
      place += fmt::format(" WHEN {} >= {} THEN {}", k_time, to_millis(scope_.start_of(seen_.cohorts[i].oldest)), i);
    return fmt::format("{} ELSE {} END", place, seen_.cohorts.size() - 1);
  }

  /// Holds for an older row that was updated within the night's period.
  [[nodiscard]] std::string updated_sql() {
    const std::string& name = scope_.facts.updated_column;
    const std::vector<const Column*> column = stated_columns(data_, name.empty() ? Names{} : Names{name});
    if (column.empty()) return "false";
    seen_.updated_column = column[0]->name;
    const Timestamp end = scope_.schedule.zone.next_period(scope_.night, scope_.schedule.every.value());
    return fmt::format("{0} < {2} AND {1} BETWEEN {2} AND {3}", k_time, data_.millis(*column[0]),
                       to_millis(scope_.night), to_millis(end - k_instant));
  }

  [[nodiscard]] std::string statement() {
    Names selected{sql_double(place_sql()), sql_double("count(*)"), sql_double(fmt::format("min({})", k_time)),
                   sql_double(fmt::format("count(CASE WHEN {} THEN 1 END)", updated_sql()))};
    for (const Column* column : digested_) {
      std::vector<const Column*> hashed = identity_;
      hashed.push_back(column);
      const std::string bits =
          spell(data_.dialect().summable_bits, hash_of(data_, hashed), std::to_string(k_digest_lanes));
      selected.push_back(sql_double(sql_remainder("sum(" + bits + ")", std::to_string(k_digest_modulus))));
    }
    return fmt::format("SELECT {} FROM (SELECT *, {} AS {} FROM {} AS source WHERE {}) AS source GROUP BY 1",
                       join(selected, ", "), data_.millis(data_.column(seen_.time_column)), k_time, data_.rows(),
                       scope_.condition(data_));
  }

  void read_cohort(const Row& row, Cohort& cohort) {
    constexpr double k_year_1 = -6.2e13;
    cohort.rows = row[rows_cell].number();
    for (const Node& digest : std::span{row}.subspan(first_digest_cell))
      cohort.digests.push_back(static_cast<CellDigest>(digest.number()));
    seen_.oldest_age = std::max(seen_.oldest_age, age_at(from_millis(std::max(k_year_1, row[oldest_cell].number()))));
    seen_.updated_rows += row[updated_cell].number();
  }

  Dataset& data_;
  const TableScope& scope_;
  std::vector<const Column*> identity_;
  std::vector<const Column*> digested_;
  LookBack seen_;
};

}  // namespace

void look_back(Dataset& data, const WatchRule& rule, const TableScope& scope, Timestamp clock, Profile& profile) {
  LookBackScan{data, rule, scope}.run(clock, profile);
}

}  // namespace tidemark
