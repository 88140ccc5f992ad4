#include "measure/analyzer/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "base/json.hpp"
#include "data/database/sql.hpp"
#include "measure/analyzer/column_copy.hpp"
#include "measure/analyzer/planner.hpp"

namespace tidemark {
namespace {

constexpr int k_most_parts = 64;  // Each costs a scan.

/// For two sets of rows that have no value in common.
Frequencies together(const Frequencies& a, const Frequencies& b) {
  if (a.rows == 0 || b.rows == 0) return a.rows == 0 ? b : a;
  const double rows = a.rows + b.rows;
  const auto share = [&](const Frequencies& one) {
    return one.rows / rows * (one.entropy - std::log(one.rows / rows));
  };
  return {rows, a.groups + b.groups, a.singles + b.singles, share(a) + share(b)};
}

/// One try at measuring, which is void if the scan disproves what was assumed about the columns.
class Attempt {
 public:
  Attempt(Dataset& data, const MeasureOptions& options, const Surroundings& surroundings,
          const std::vector<Request>& requests, std::map<std::size_t, Error>& refused)
      : data_{data},
        planner_{data, options.slicing, usage_},
        tallies_{data},
        results_(requests.size()),
        refused_{refused},
        file_{.name = "tidemark:file",
              .index = data.all_columns().size(),
              .guess = {Kind::text},
              .stored_type = "VARCHAR",
              .dialect = &data.dialect()},
        by_file_{options.by_file} {
    for (const auto& [index, use] : usage_) time_columns_.push_back(&data.all_columns()[index]);
    if (by_file_) planner_.read_from(data.rows_with_files());
    for (std::size_t i = 0; i < requests.size(); ++i) {
      try {
        if (refused.contains(i)) throw Error{refused.at(i)};
        tasks_.push_back({i, bind_request(data, requests[i], surroundings, usage_)});
        if (by_file_) tasks_.back().job.by.push_back(&file_);
      } catch (const Error& problem) {
        results_[i].error = problem;
      }
    }
  }

  std::optional<std::vector<Measured>> run() {
    for (Task& task : tasks_) {
      const auto request = task.job.plan.frequencies ? planner_.tally_for(task.job) : std::nullopt;
      if (request) task.tally = &tallies_.of(*request);
    }
    std::vector<std::size_t> audit;
    const Planner::SharedScan scan = shared_scan(audit);
    try {
      const Table table = run_scan(scan);
      if (refuse_crowded(scan, table) || settle(scan, table, audit)) return std::nullopt;
      for (Task& task : tasks_) {
        read_scan(task, scan, table);
        if (task.job.plan.frequencies) task.needs_counting = !read_frequencies(task);
      }
    } catch (const QueryError& failure) {
      if (data_.recover(failure) || data_.confirm(usage_) || refuse_failing(true) || refuse_failing(false))
        return std::nullopt;
      throw;
    }
    ColumnCopy copy{data_, by_file_ ? std::vector<const Job*>{} : jobs_with_own_queries(), time_columns_};
    for (Task& task : tasks_) {
      try {
        if (!by_file_ && task.has_own_query()) planner_.read_from(copy.rows_for(task.job));
        if (task.needs_counting) count_values(task);
        if (task.job.plan.query) run_own_query(task);
        finish(task);
      } catch (const QueryError& failure) {
        if (data_.recover(failure)) return std::nullopt;
        results_[task.request].error = explain_failure(failure, data_, task.job.used);
      }
    }
    return std::move(results_);
  }

  Names statements() {
    for (const Measured& result : results_) {
      if (result.error) throw Error{*result.error};
    }
    std::vector<std::size_t> audit;
    Names all{planner_.render(shared_scan(audit))};
    for (const Task& task : tasks_) {
      const Job& job = task.job;
      Names own = job.plan.query ? own_queries(task) : Names{};
      if (job.plan.frequencies && !planner_.counts_in_scan(job)) own.push_back(planner_.frequency_query(job));
      std::ranges::copy_if(own, std::back_inserter(all), [&](const std::string& sql) { return !is_one_of(sql, all); });
    }
    return all;
  }

 private:
  /// A job's cells in the shared scan are its plan's aggregates, one for each column that may not be finite, and then
  /// whatever serves its frequencies.
  struct Task {
    std::size_t request;
    Job job;
    std::size_t grouping = 0;
    std::vector<std::size_t> cells{};
    std::map<Group, State> states{};
    State of_no_rows{};
    const Tallies::Entry* tally = nullptr;
    bool needs_counting = false;  ///< The shared scan has not given its frequencies.

    [[nodiscard]] bool has_own_query() const { return job.plan.query || needs_counting; }
    [[nodiscard]] std::size_t first_count() const { return job.plan.aggregates.size() + job.non_finite.size(); }
  };

  Planner::SharedScan shared_scan(std::vector<std::size_t>& audit) {
    Planner::SharedScan scan;
    scan.add("count(*)");
    scan.add_grouping({});
    for (const std::string& aggregate : data_.audit(usage_)) audit.push_back(scan.add(aggregate));
    for (Task& task : tasks_) enlist(task, scan);
    return scan;
  }

  [[nodiscard]] std::vector<const Job*> jobs_with_own_queries() const {
    std::vector<const Job*> jobs;
    for (const Task& task : tasks_) {
      if (task.has_own_query()) jobs.push_back(&task.job);
    }
    return jobs;
  }

  /// In several statements, if it has more aggregates than the engine takes in one.
  Table run_scan(const Planner::SharedScan& scan) {
    const std::size_t most = data_.dialect().most_aggregates;
    if (scan.aggregates.size() <= most) return data_.query(planner_.render(scan));
    const auto keys = static_cast<std::ptrdiff_t>(2 + scan.by.size());
    std::map<std::string, Row> by_keys;
    for (std::span rest{scan.aggregates}; !rest.empty(); rest = rest.subspan(std::min(most, rest.size()))) {
      const std::span part = rest.first(std::min(most, rest.size()));
      for (const Row& row : data_.query(planner_.render({scan.groupings, scan.by, {part.begin(), part.end()}}))) {
        const Row own_keys{row.begin(), row.begin() + keys};
        Row& whole = by_keys.try_emplace(stored_json(own_keys), own_keys).first->second;
        whole.insert(whole.end(), row.begin() + keys, row.end());
      }
    }
    Table table;
    for (auto& [key, row] : by_keys) {
      if (row.size() != 2 + scan.by.size() + scan.aggregates.size())
        throw Error{{data_.name()}, "the table changed while it was being read", "run again"};
      table.push_back(std::move(row));
    }
    return table;
  }

  void enlist(Task& task, Planner::SharedScan& scan) const {
    const Job& job = task.job;
    task.grouping = scan.add_grouping(job.by);
    task.cells.clear();
    const auto add = [&](const Aggregate& aggregate) {
      task.cells.push_back(scan.add(planner_.render(aggregate, job)));
    };
    for (const Aggregate& aggregate : job.plan.aggregates) add(aggregate);
    for (const Column* column : job.non_finite)
      add({Fold::count,
           fmt::format("CASE WHEN NOT {} THEN 1 END", data_.dialect().is_finite(sql_double(column->value())))});
    if (!job.plan.frequencies) return;
    const std::string value = job.plan.frequencies->columns[0]->key();
    if (task.tally != nullptr) {
      task.cells.push_back(scan.add(task.tally->aggregate));
    } else if (planner_.counts_in_scan(job)) {
      add({Fold::count, value});
      add({Fold::distinct, value});
      if (job.plan.frequencies->needs == Needs::entropy) add({Fold::entropy, value});
    }
  }

  /// Finds the jobs that made the shared scan fail, by running each alone.
  bool refuse_failing(bool dry) {
    const std::size_t before = refused_.size();
    for (Task& task : tasks_) {
      Planner::SharedScan scan;
      scan.add("count(*)");
      enlist(task, scan);
      try {
        (void)data_.query(planner_.render(scan, dry));
      } catch (const QueryError& failure) {
        refused_.emplace(task.request, explain_failure(failure, data_, task.job.used));
      }
    }
    return refused_.size() > before;
  }

  bool refuse_crowded(const Planner::SharedScan& scan, const Table& table) {
    std::vector<std::set<Names>> segments(scan.groupings.size());
    for (const Row& row : table) {
      const auto grouping = static_cast<std::size_t>(row[0].number());
      segments[grouping].insert(group_of(row, scan, scan.groupings[grouping]).segment);
    }
    const std::size_t before = refused_.size();
    for (const Task& task : tasks_) {
      if (segments[task.grouping].size() <= k_max_segments) continue;
      Names names;
      for (const Column* column : task.job.by) names.push_back(column->name);
      refused_.emplace(task.request, Error{{data_.name()},
                                           fmt::format("by {} makes more than the limit of {}", join(names, ", "),
                                                       counted(k_max_segments, "segment")),
                                           "segment by a column that has fewer values"});
    }
    if (refused_.size() == before && table.size() > k_max_groups) {
      throw Error{{data_.name()},
                  "periods times segments come to more than the limit of 2,000,000",
                  "take a shorter range with --from and --to"};
    }
    return refused_.size() > before;
  }

  bool settle(const Planner::SharedScan& scan, const Table& table, const std::vector<std::size_t>& audit) {
    const std::size_t first = 2 + scan.by.size();
    std::vector<double> results(audit.size());
    double timeless = 0;
    for (const Row& row : table) {
      if (row[0].number() != 0) continue;
      for (std::size_t i = 0; i < audit.size(); ++i) results[i] += row[first + audit[i]].number_or(0);
      if (from_millis(row[1].number()) == k_no_time) timeless = row[first].number();
    }
    if (data_.settle(usage_, results)) return true;
    if (timeless > 0)
      data_.notice(fmt::format("{}: left out {} without a time", data_.name(),
                               counted(static_cast<std::size_t>(timeless), "row")));
    return false;
  }

  static Group group_of(const Row& row, const Planner::SharedScan& scan, const std::vector<const Column*>& by) {
    Group group{from_millis(row[1].number())};
    for (const Column* column : by)
      group.segment.push_back(
          row[2 + static_cast<std::size_t>(std::ranges::find(scan.by, column) - scan.by.begin())].text());
    return group;
  }

  static void read_scan(Task& task, const Planner::SharedScan& scan, const Table& table) {
    for (const Row& row : table) {
      if (static_cast<std::size_t>(row[0].number()) != task.grouping) continue;
      State& state = task.states[group_of(row, scan, task.job.by)];
      for (const std::size_t cell : task.cells) state.cells.push_back(row[2 + scan.by.size() + cell]);
    }
  }

  /// Hands each row of a query to its group, without the keys.
  template <class Take>
  static void distribute(Task& task, const Table& table, const Take& take) {
    const auto keys = static_cast<std::ptrdiff_t>(1 + task.job.by.size());
    for (const Row& row : table) {
      Group group{from_millis(row[0].number())};
      std::for_each(row.begin() + 1, row.begin() + keys,
                    [&](const Node& label) { group.segment.push_back(label.text()); });
      take(group.period == k_no_group ? task.of_no_rows : task.states[group], Row{row.begin() + keys, row.end()});
    }
  }

  /// Although DuckDB's GROUP BY spills to disk, with very many values it can still run out of memory.
  Table count_in_parts(const Job& job) {
    for (int parts = 1;; parts *= 4) {
      try {
        Table all;
        for (int part = 0; part < parts; ++part)
          std::ranges::move(data_.query(planner_.frequency_query(job, part, parts)), std::back_inserter(all));
        return all;
      } catch (const QueryError& failure) {
        if (!failure.is_out_of_memory() || parts == k_most_parts) throw;
      }
    }
  }

  /// False if the shared scan could not tell them.
  bool read_frequencies(Task& task) const {
    const std::size_t at = task.first_count();
    if (task.tally == nullptr && !planner_.counts_in_scan(task.job)) return false;
    for (auto& [group, state] : task.states) {
      // A tally that has given up has done so for every group.
      const std::optional<Frequencies> found =
          task.tally != nullptr
              ? task.tally->tally->frequencies(state.number(at))
              : Frequencies{.rows = state.number(at), .groups = state.number(at + 1), .entropy = state.number(at + 2)};
      if (!found) return false;
      state.frequencies = *found;
    }
    return true;
  }

  void count_values(Task& task) {
    const std::string sql = planner_.frequency_query(task.job);
    if (!answers_.contains(sql)) answers_[sql] = count_in_parts(task.job);
    distribute(task, answers_[sql], [](State& state, const Row& row) {
      state.frequencies =
          together(state.frequencies, {row[0].number_or(0), row[1].number(), row[2].number(), row[3].number_or(0)});
    });
  }

  [[nodiscard]] Names own_queries(const Task& task) const {
    const Job& job = task.job;
    const Scope all = planner_.scope(job);
    if (!job.plan.query_is_correlated || data_.dialect().correlates || !all.grouped) return {job.plan.query(all)};
    Names queries{job.plan.query(planner_.scope(job, {k_no_group, Names(job.by.size())}))};
    for (const auto& [group, state] : task.states) queries.push_back(job.plan.query(planner_.scope(job, group)));
    return queries;
  }

  void run_own_query(Task& task) {
    for (const std::string& sql : own_queries(task)) {
      if (!answers_.contains(sql)) answers_[sql] = data_.query(sql);
      distribute(task, answers_[sql], [](State& state, Row row) { state.rows.push_back(std::move(row)); });
    }
  }

  void finish(const Task& task) {
    const Job& job = task.job;
    const auto value_of = [&](const State& state) {
      for (std::size_t i = 0; i < job.non_finite.size(); ++i) {
        if (state.number(job.plan.aggregates.size() + i) == 0) continue;
        const std::string way_out = job.non_finite[i]->stored_type.empty()
                                        ? "if NaN means no value, " + data_.source().advice("null_values", "NaN")
                                        : "leave them out with where";
        return Measurement::undefined(
            fmt::format("column {} holds NaN or an infinity; {}", excerpt(job.non_finite[i]->name), way_out));
      }
      return job.undefined.empty() ? job.plan.finish(state) : Measurement::undefined(job.undefined);
    };
    Measured& result = results_[task.request];
    result.of_no_rows = value_of(task.of_no_rows);
    for (const auto& [group, state] : task.states) {
      if (group.period != k_no_time) result.groups[group] = value_of(state);
    }
  }

  Dataset& data_;
  Usage usage_;
  Planner planner_;
  Tallies tallies_;
  std::vector<Task> tasks_;
  std::vector<Measured> results_;
  std::map<std::size_t, Error>& refused_;
  Column file_;
  bool by_file_;
  std::vector<const Column*> time_columns_;
  std::map<std::string, Table> answers_;  // By query, since several requests may need the same one.
};

}  // namespace

Measurer::Measurer(Dataset& data, MeasureOptions options)
    : data_{data},
      options_{std::move(options)},
      references_{data, options_.now, options_.date},
      surroundings_{options_.now, &references_, options_.of_part ? Portion::part : Portion::whole} {}

Measurer& Measurer::here() {
  if (data_.source().computes_here()) return *this;
  if (!copy_) copy_ = std::make_unique<Dataset>(data_.engine(), pulled(data_.source()));
  if (!of_copy_) of_copy_ = std::make_unique<Measurer>(*copy_, options_);
  return *of_copy_;
}

bool Measurer::needs_copy(const Request& request) const {
  return !data_.source().computes_here() && (request.is_for_duckdb || needs_rows_here(request.metric, data_.source()));
}

std::vector<Measured> Measurer::measure_together(const std::vector<Request>& requests) {
  // Each void attempt has settled a guess, mended a file or refused a request, and there are only so many of those.
  std::map<std::size_t, Error> refused;
  while (true) {
    auto results = Attempt{data_, options_, surroundings_, requests, refused}.run();
    if (!results) continue;
    references_.hand_over_notices();
    return std::move(*results);
  }
}

std::vector<Measured> Measurer::measure(const std::vector<Request>& requests) {
  std::vector<Request> in_place;
  std::vector<Request> on_copy;
  for (const Request& request : requests) (needs_copy(request) ? on_copy : in_place).push_back(request);
  if (on_copy.empty()) return measure_together(requests);
  data_.notice(fmt::format("{}: its rows are copied here for {}{}", data_.name(), on_copy[0].metric.text(),
                           on_copy.size() > 1 ? " and others" : ""));
  const std::vector<Measured> there = in_place.empty() ? std::vector<Measured>{} : measure_together(in_place);
  const std::vector<Measured> copied = here().measure(on_copy);
  std::vector<Measured> results;
  results.reserve(requests.size());
  auto next_there = there.begin();
  auto next_copied = copied.begin();
  for (const Request& request : requests) results.push_back(needs_copy(request) ? *next_copied++ : *next_there++);
  return results;
}

Names Measurer::explain(const std::vector<Request>& requests) {
  std::vector<Request> in_place;
  std::vector<Request> on_copy;
  for (const Request& request : requests) (needs_copy(request) ? on_copy : in_place).push_back(request);
  std::map<std::size_t, Error> refused;
  Names statements = Attempt{data_, options_, surroundings_, in_place, refused}.statements();
  if (!on_copy.empty()) std::ranges::move(here().explain(on_copy), std::back_inserter(statements));
  return statements;
}

Job Measurer::bind(const Metric& metric) {
  Usage settled;
  return bind_request(data_, {metric}, surroundings_, settled);
}

}  // namespace tidemark
