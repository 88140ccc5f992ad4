#include "run/verify.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <map>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/location.hpp"
#include "core/mistakes.hpp"
#include "core/status.hpp"
#include "judge/overdue.hpp"
#include "judge/series_inputs.hpp"
#include "notify/outbox.hpp"
#include "run/alarms.hpp"
#include "run/explain.hpp"
#include "run/file_states.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_recent_values = 24;
constexpr std::size_t k_results_with_examples = 10;  // Each costs a scan.
constexpr const char* k_source_check = "source";

/// One suite's part in a run.
class SuiteRun {
 public:
  SuiteRun(SuiteMeasurer& loaded, const VerifyOptions& options, Timestamp now, std::vector<SeriesReport>* reports)
      : loaded_{loaded},
        suite_{loaded.suite()},
        options_{options},
        all_reports_{reports},
        run_{run_time(suite_, options.at, now)} {}

  [[nodiscard]] const Suite& suite() const { return suite_; }
  [[nodiscard]] Timestamp time() const { return run_.time; }
  [[nodiscard]] bool reads_data() const {
    return suite_.source || std::ranges::any_of(loaded_.checks(), [](const Check* check) {
             return check->pattern() && check->pattern()->events;
           });
  }
  /// An unreadable source leaves history as it was, and has only an alarm to raise.
  [[nodiscard]] bool needs_store() const { return !source_error_ || (!suite_.notify.empty() && !options_.dry_run); }

  /// Takes no lock, since it is what takes long.
  void measure() {
    FileStates kept = load_file_states(choose_repository(options_.repository, &suite_), suite_);
    try {
      loaded_.measure(measure_options(suite_, run_), std::move(kept));
    } catch (const UsageError&) {
      throw;
    } catch (const Error& problem) {
      source_error_ = problem;
    }
  }

  void judge(const Ledger& store) {
    if (source_error_) return;
    for (const Check* check : loaded_.checks()) outcomes_.emplace_back(check, CheckOutcome{});
    // Patterns over history come last, since they see the other checks' verdicts.
    for (const bool last : {false, true}) {
      for (auto& [check, outcome] : outcomes_) {
        if (last == check->is_on_history()) outcome = judge_one({store, suite_, *check, run_});
      }
    }
    name_segments();
    for (auto& [check, outcome] : outcomes_) describe({store, suite_, *check, run_}, outcome);
  }

  void save(Ledger& ledger) {
    Alarms alarms{ledger, run_.until};
    // An alarm about the whole source, or a whole check, is on a series that a sound run has no finding for.
    const auto close = [&](const std::string& check, const Metric& metric) {
      if (const auto id = ledger.rows().series_id(metric, suite_.tags))
        alarms.close({{suite_.name, check}, check, {*id, metric.text(), suite_.tags}}, run_.time,
                     "it can be evaluated again");
    };
    if (source_error_) {
      const Finding failure{.time = run_.time, .status = Status::error, .message = full_message(*source_error_)};
      alarms.observe(
          {{suite_.name, k_source_check}, k_source_check, {ledger.add_run_series(suite_.tags), "", suite_.tags}},
          {&failure, 1});
    } else {
      close(k_source_check, {});
      save_file_states(ledger, suite_, loaded_.file_changes());
      ledger.put_labels(suite_.tags, {suite_.name, run_.time, options_.labels});
      for (const PatternCursor& cursor : run_cursors_) ledger.put(ledger.add_run_series(suite_.tags), cursor);
    }
    for (const auto& [family, series] : points_)
      ledger.replace(family, {run_.time, run_.time}, series, suite_.claimant());
    for (const auto& [check, outcome] : outcomes_) {
      for (const auto& [metric, tags, cursor] : outcome.cursors) ledger.put(ledger.add_series(*metric, tags), cursor);
      const Metric& metric = check->metric();
      if (std::ranges::count(outcome.timelines, suite_.tags, &Timeline::tags) == 0) close(check->name, metric);
      for (const Timeline& timeline : outcome.timelines) {
        const Series series{ledger.add_series(metric, timeline.tags), metric.text(), timeline.tags};
        for (const Finding& finding : timeline.findings) {
          const bool quiet_gap =
              check->has<WindowTest>() && finding.status == Status::pass && std::isnan(finding.value);
          if (!quiet_gap) ledger.put(series.id, verdict_of(*check, finding));
        }
        alarms.observe({check->id, check->name, series}, timeline.findings);
      }
    }
    enqueue(ledger, {suite_.name, suite_.tags}, suite_.notify, alarms.new_events());
  }

  /// After the lock is gone, since examples cost scans.
  void report(VerifyResult& result) {
    for (const std::string& notice : loaded_.notices()) result.notices.push_back(notice);
    if (source_error_) {
      result.errors.push_back(*source_error_);
      for (const Check* check : loaded_.checks()) {
        results_.emplace_back(
            check, result_of(*check, suite_.tags,
                             {.time = run_.time, .status = Status::error, .message = full_message(*source_error_)}));
        if (all_reports_ != nullptr)
          reports_.push_back({check->id,
                              check->name,
                              results_.back().second.series,
                              {{run_.time, {.status = Status::error}}},
                              run_.time});
      }
    }
    std::size_t with_examples = 0;
    auto report = reports_.begin();
    for (auto& [check, one] : results_) {
      if (is_failure(one.status) && (one.broken_rows > 0 || check->pattern()) &&
          ++with_examples <= k_results_with_examples) {
        try {
          one.examples = loaded_.examples(*check, one.series.tags);
        } catch (const Error&) {
          result.notices.push_back(check->name + ": found no examples, since the query for them failed");
        }
      }
      if (report != reports_.end()) {
        report->nights.at(one.time).message = one.message;
        report->details = one.examples;
        if (!one.next_step.empty()) report->details.push_back(one.next_step);
        all_reports_->push_back(std::move(*report++));
      }
      result.status = std::max(result.status, one.status);
      result.checks.push_back(std::move(one));
    }
  }

 private:
  [[nodiscard]] CheckOutcome judge_one(const CheckContext& context) {
    return judge_check(context, [&](const Leaf& leaf, const CursorId& cursor) {
      if (!suite_.measures(leaf)) return stored_inputs(context, leaf, cursor);
      if (context.check.is_on_history()) return history_counts(context, cursor);
      const Measured& measured = loaded_.measured(leaf);
      if (measured.error) throw CheckError{*measured.error};
      return inputs_of(context, leaf, measured, cursor);
    });
  }

  std::vector<SeriesInput> inputs_of(const CheckContext& context, const Leaf& leaf, const Measured& measured,
                                     const CursorId& cursor) {
    const std::map<Tags, Measurement> values = measured_values(context, leaf, measured);
    auto& [family, series] = points_.emplace_back();
    family = {leaf.metric, suite_.tags, context.check.by};
    for (const auto& [tags, value] : values) {
      series.push_back({tags});
      if (value.defined()) series.back().points.push_back(stored_point(run_.time, value));
    }
    return measured_inputs(context, leaf, values, cursor);
  }

  [[nodiscard]] std::vector<SeriesInput> history_counts(const CheckContext& context, const CursorId& cursor_name) {
    std::vector<Unsaved> unsaved;
    for (const auto& [check, outcome] : outcomes_) {
      for (const Timeline& timeline : outcome.timelines) unsaved.push_back({check, &timeline});
    }
    const Leaf& leaf = *context.check.condition.leaf();
    const PatternCount& count = loaded_.count_stored(context, cursor_name, unsaved);
    run_cursors_.push_back(count.cursor);
    std::vector<SeriesInput> inputs = inputs_of(context, leaf, count.measured, cursor_name);
    for (SeriesInput& input : inputs) {
      if (!suite_.source) input.absences = overdue_findings(context, leaf, count.cursor.newest, count.has_news);
    }
    return inputs;
  }

  [[nodiscard]] CheckResult result_of(const Check& check, const Tags& tags, const Finding& finding) const {
    return {.suite = suite_.name,
            .name = check.name,
            .series = {check.metric().text(), tags},
            .time = finding.time,
            .status = finding.status,
            .value = finding.value,
            .lower = finding.lower,
            .upper = finding.upper,
            .history_points = finding.history_points,
            .message = finding.message.text(),
            .broken_rows = finding.broken_rows,
            .local_time = suite_.zone.brief(finding.time),
            .where = {suite_.file, check.condition.where().line}};
  }

  /// Where a total and its segments fail together, the total's message says which of them explain it.
  void name_segments() {
    for (auto& [total, outcome] : outcomes_) {
      Finding& finding = outcome.timelines[0].findings.back();
      if (!suite_.source || !total->by.empty() || !is_failure(finding.status)) continue;
      for (const auto& [segmented, segments] : outcomes_) {
        if (segmented->by.empty() || segmented->metric().key() != total->metric().key()) continue;
        const std::string blame = blame_segments(finding, *segmented, segments.timelines);
        if (!contains(finding.message.text(), blame)) finding.message.add_clause(blame);
      }
    }
  }

  void describe(const CheckContext& context, const CheckOutcome& outcome) {
    const auto is_new = [](const Timeline& timeline) {
      return timeline.findings.back().status == Status::learning && timeline.findings.back().history_points == 0;
    };
    std::string twin;
    if (suite_.source && std::ranges::all_of(outcome.timelines, is_new)) {
      if (!all_series_) all_series_ = context.rows().find_series(nullptr, {});
      twin = near_twin(context, *all_series_);
    }
    for (const Timeline& timeline : outcome.timelines) {
      const Finding& worst = timeline.worst();
      CheckResult& result =
          results_.emplace_back(&context.check, result_of(context.check, timeline.tags, worst)).second;
      if (all_reports_ != nullptr) reports_.push_back(report_of(context, timeline, worst.time));
      if (!twin.empty()) result.message += "; " + twin;
      result.next_step = accepting_command(context, timeline.tags, worst, options_);
      const auto id = std::isnan(worst.value) || context.check.has<DriftTest>()
                          ? std::nullopt
                          : context.rows().series_id(context.check.metric(), timeline.tags);
      if (!id) continue;
      for (const Point& point : finite_points(context.rows().points(*id, before(worst.time), k_recent_values - 1)))
        result.recent_values.push_back(point.value);
      result.recent_values.push_back(worst.value);
    }
  }

  SuiteMeasurer& loaded_;
  const Suite& suite_;
  const VerifyOptions& options_;
  std::vector<SeriesReport>* all_reports_;
  std::vector<SeriesReport> reports_;  // One for each result, where they are wanted.
  RunTime run_;
  std::optional<Error> source_error_;
  std::vector<std::pair<const Check*, CheckOutcome>> outcomes_;
  std::vector<std::pair<const Check*, CheckResult>> results_;
  std::optional<std::vector<Series>> all_series_;
  std::vector<PatternCursor> run_cursors_;
  std::vector<std::pair<SeriesFamily, std::vector<SeriesPoints>>> points_;
};

struct Destination {
  std::string location;
  std::vector<SuiteRun*> runs{};
  std::unique_ptr<Store> store{};
};

void open(Destination& destination, bool dry_run, VerifyResult& result) {
  const std::string& location = destination.location;
  const bool missing = location != "memory:" && !store_exists(location);
  const bool measures = std::ranges::any_of(destination.runs, [](const SuiteRun* run) { return run->reads_data(); });
  // Suites that only judge stored series can do nothing with a new repository, and one left behind would hide the typo.
  destination.store = open_store(missing && dry_run && measures ? "memory:" : location,
                                 dry_run || (missing && !measures) ? Access::read : Access::write);
  if (!missing) return;
  result.repository_created = !dry_run;
  result.notices.push_back(dry_run
                               ? "there is no repository at " + without_secrets(location) + ", so no check has history"
                               : "created the repository " + without_secrets(location) + "; no check has history yet");
}

}  // namespace

VerifyResult verify(const std::vector<std::string>& paths, const VerifyOptions& options) {
  return run_suites(paths, options, nullptr);
}

VerifyResult run_suites(const Names& paths, const VerifyOptions& options, std::vector<SeriesReport>* reports) {
  if (paths.empty()) throw UsageError{{}, "no suite was given"};
  const auto suites = load_suites(paths, options, options.dry_run ? Notify::ignored : Notify::needed);
  const Timestamp now = clock_now();
  std::list<SuiteRun> runs;
  for (const auto& loaded : suites) runs.emplace_back(*loaded, options, now, reports);
  VerifyResult result{.time = runs.front().time(), .timezone = runs.front().suite().zone.name()};

  std::map<std::string, Destination> destinations;  // Ordered, so that two processes lock in the same order.
  for (SuiteRun& run : runs) {
    run.measure();
    const std::string location = choose_repository(options.repository, &run.suite());
    if (run.needs_store())
      destinations.try_emplace(is_file_store(location) ? canonical_path(location) : location, Destination{location})
          .first->second.runs.push_back(&run);
  }
  {
    // Nothing is committed until every suite is judged, since a later one may yet turn out to be wrong.
    std::list<Transaction> transactions;
    for (auto& [key, destination] : destinations) {
      open(destination, options.dry_run, result);
      transactions.emplace_back(*destination.store, options.dry_run ? Access::read : Access::write);
      for (SuiteRun* run : destination.runs) {
        Ledger ledger{*destination.store, destination.location};
        run->judge(ledger);
        if (!options.dry_run) run->save(ledger);
      }
    }
    for (Transaction& transaction : transactions) transaction.commit();
  }
  for (const auto& [key, destination] : destinations) {
    for (const SuiteRun* run : destination.runs) {
      if (run->suite().notify.empty()) continue;
      for (const std::string& notice :
           deliver(*destination.store, {run->suite().name, run->suite().tags}, run->suite().notify))
        result.notices.push_back(notice);
    }
  }
  for (SuiteRun& run : runs) run.report(result);
  return result;
}

}  // namespace tidemark
