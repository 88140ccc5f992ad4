#include "front/app/backfill.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "front/app/request.hpp"
#include "history/store/retrying.hpp"
#include "night/run/adoption.hpp"
#include "night/run/loading.hpp"
#include "night/run/rule_books.hpp"
#include "night/run/saved_past.hpp"

namespace tidemark {
namespace {

PastNights measure_past(SuiteMeasurer& measurer, History& history, const RangeOptions& given, Timestamp now) {
  const Suite& suite = measurer.suite();
  if (!suite.source) throw UsageError{{suite.file}, "the suite has no source", "give one with --source"};
  if (!has_past(suite))
    throw UsageError{{suite.file},
                     "backfill needs the column that dates each row, or files with {date} in their path",
                     suite.table.empty() ? "add --time-column COLUMN" : "give a table its time_column under per_table"};
  const Duration period = suite.every.value_or(Duration{.days = 1});
  // Only whole periods are measured: a part of one would be stored as a small one.
  TimeRange range = parse_range(given, suite.zone, now);
  if (range.from != Timestamp::min()) range.from = suite.zone.period_start(range.from, period);
  if (range.to != Timestamp::max()) range.to = suite.zone.next_period(range.to, period) - k_instant;
  range.to = std::min(range.to, suite.zone.period_start(now, period) - k_instant);
  if (range.from != Timestamp::min()) measurer.start_from(load_rule_books(history, suite, range.from));
  return suite.time_column.empty() ? measure_by_file_names(measurer, range, now)
                                   : measure_by_time_column(measurer, range, now);
}

BackfillResult backfill_suite(SuiteMeasurer& measurer, History& history, const BackfillOptions& options,
                              Timestamp now) {
  const Suite& suite = measurer.suite();
  const PastNights past = measure_past(measurer, history, options.range, now);
  BackfillResult result{.zone = suite.zone, .periods = past.periods, .errors = past.errors, .notices = past.notices};
  const bool has_values = !past.periods.empty() && (!past.leaves.empty() || !past.watches.empty());
  if (!has_values && !past.errors.empty()) return result;
  if (!has_values)
    throw Error{
        {suite.file}, "no row lies in a complete period of that range", "check the time column, --from and --to"};

  const std::unique_ptr<Store> scratch = options.run.dry_run ? history.scratch_copy_or_empty() : nullptr;
  Store& store = scratch ? *scratch : history.created_if_missing();
  const SavedPast saved = write_to(store, [&] {
    Ledger ledger{store, history.address()};
    adopt_history(measurer.suite(), past.periods.back(), ledger);
    SavedPast all = save_past(measurer.selection(), past, ledger, options.run.progress);
    if (all.series == 0 && result.errors.empty())
      throw Error{{suite.file}, "none of its metrics can be known for past nights", join(all.notices, "; ")};
    return all;
  });
  result.series = saved.series;
  result.points = saved.points;
  result.undefined = saved.undefined;
  std::ranges::copy(saved.notices, std::back_inserter(result.notices));
  std::ranges::move(store.notices(), std::back_inserter(result.notices));
  if (saved.spared > 0)
    result.notices.push_back("left out " + counted(saved.spared, "point") +
                             " of periods that have no rows now, but were measured or retired before");
  return result;
}

void add_table(BackfillResult table, BackfillResult& all) {
  std::vector<Timestamp> periods;
  std::ranges::set_union(all.periods, table.periods, std::back_inserter(periods));
  all.periods = std::move(periods);
  all.series += table.series;
  all.points += table.points;
  all.undefined += table.undefined;

  std::ranges::move(table.errors, std::back_inserter(all.errors));
  std::ranges::copy_if(table.notices, std::back_inserter(all.notices),
                       [&](const std::string& notice) { return !is_one_of(notice, all.notices); });
}

}  // namespace

BackfillResult backfill(const std::string& path, const BackfillOptions& options, Timestamp now) {
  RunRequest request = request_of(options.run);
  request.overrides.time_column = options.time_column;
  Histories histories;
  const auto measurers = load_suites({path}, request, {.tables = TablesOf::data}, histories);
  History& history = histories.at(choose_repository(options.run.repository, &measurers.at(0)->suite()));
  if (measurers.size() == 1) return backfill_suite(*measurers[0], history, options, now);
  BackfillResult all{.zone = measurers.at(0)->suite().zone};
  const bool has_any_past = std::ranges::any_of(measurers, [](const auto& one) { return has_past(one->suite()); });
  Names undated;
  for (const auto& measurer : measurers) {
    if (has_any_past && !has_past(measurer->suite())) {
      undated.push_back(measurer->suite().table);
      continue;
    }
    try {
      add_table(backfill_suite(*measurer, history, options, now), all);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& problem) {
      all.errors.emplace_back(problem.where,
                              "table " + excerpt(measurer->suite().tags.at(k_table_tag)) + ": " + problem.what(),
                              problem.hint);
    }
    measurer->rest();
  }
  if (!undated.empty())
    all.notices.push_back(fmt::format("{} without a time column will learn from the next nights: {}",
                                      counted(undated.size(), "table"), printable(join(undated, ", "))));
  return all;
}

}  // namespace tidemark
