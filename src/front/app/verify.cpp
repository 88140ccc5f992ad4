#include "front/app/verify.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <utility>

#include "base/address.hpp"
#include "base/date_pattern.hpp"
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "base/side_by_side.hpp"
#include "front/app/aftermath.hpp"
#include "front/app/announcing.hpp"
#include "front/app/check_results.hpp"
#include "front/app/inputs.hpp"
#include "front/app/next_steps.hpp"
#include "front/app/one_cause.hpp"
#include "front/app/request.hpp"
#include "history/store/retrying.hpp"
#include "night/notify/outbox.hpp"
#include "night/run/adoption.hpp"
#include "night/run/catch_up.hpp"
#include "night/run/check_forms.hpp"
#include "night/run/failures.hpp"
#include "night/run/file_states.hpp"
#include "night/run/loading.hpp"
#include "night/run/lost_history.hpp"
#include "night/run/row_handover.hpp"
#include "night/run/rule_books.hpp"
#include "night/run/wrong_times.hpp"

namespace tidemark {
namespace {

/// One suite on its way through the stages.
struct SuiteJob {
  std::unique_ptr<SuiteMeasurer> measurer;
  History* history = nullptr;
  RunTime time{};
  PastNights missed{};
  Measurements measurements{};
  Run run{};
  std::vector<SeriesResult> results{};
  std::vector<WatchReport> watches{};
  std::vector<ExplainedWatch> lessons{};
  std::optional<Error> blindness{};  ///< Why its passing would mean nothing.
  Timestamp now{};
  Names notices{};
  bool is_alone = false;

  [[nodiscard]] const Suite& suite() const { return measurer->suite(); }

  /// After each stage, so that memory does not grow with the suites. One alone keeps its data open for a closer look.
  void rest() const {
    if (!is_alone) measurer->rest();
  }
};

/// A repository, with the suites that use it.
struct Destination {
  History* history;
  std::vector<SuiteJob*> jobs{};
  std::unique_ptr<Store> scratch{};  ///< Of a dry run.
  Store* store = nullptr;
};
/// Ordered by their canonical names, so that two processes lock in the same order.
using Destinations = std::map<std::string, Destination>;

/// It takes no lock, since it is what takes long.
void measure(SuiteJob& job, const VerifyOptions& options) {
  FileStates kept = load_file_states(*job.history, job.suite());
  if (options.source.empty() || has_date(options.source)) {
    job.missed = measure_missed(*job.measurer, *job.history, job.time);
  } else {
    job.measurer->start_from(load_rule_books(*job.history, job.suite(), job.time.time));
  }
  try {
    job.measurements = job.measurer->measure(measure_options(job.suite(), job.time), std::move(kept));
  } catch (const UsageError&) {
    throw;
  } catch (const NothingThere& problem) {
    job.measurements = {.unreadable = problem,
                        .is_absent = job.suite().source && has_date(job.suite().source->location())};
  } catch (const Error& problem) {
    job.measurements = {.unreadable = problem};
  }
  job.rest();
}

/// Side by side, unless a server would then get more connections at once than it was set up for.
void measure_all(std::list<SuiteJob>& jobs, const VerifyOptions& options) {
  std::vector<SuiteJob*> all;
  for (SuiteJob& job : jobs) all.push_back(&job);
  const bool has_server = std::ranges::any_of(jobs, [](const SuiteJob& job) {
    const std::optional<Source>& source = job.suite().source;
    return source && source->database() != nullptr &&
           (source->database()->address.is_url() || !source->computes_here() || source->database()->connector);
  });
  side_by_side(all.size(), has_server ? 1 : jobs.front().measurer->engine_options().workers(),
               [&](std::size_t job, std::size_t /*worker*/) { measure(*all[job], options); });
}

Destinations destinations_of(std::list<SuiteJob>& jobs) {
  Destinations destinations;
  for (SuiteJob& job : jobs) {
    destinations.try_emplace(job.history->address().identity(), Destination{job.history})
        .first->second.jobs.push_back(&job);
  }
  return destinations;
}

void open(Destination& destination, bool dry_run, Verification& verification) {
  History& history = *destination.history;
  const bool is_missing = !history.address().is(Address::Kind::memory) && !history.exists();
  const bool file_exists_before = history.is_emptied();
  // Suites that only judge stored series can do nothing with a new repository, and one left behind would hide the typo.
  const bool may_create =
      std::ranges::any_of(destination.jobs, [](const SuiteJob* job) { return job->measurer->reads_data(); });
  if (dry_run) {
    destination.scratch = may_create ? history.scratch_copy_or_empty() : history.scratch_copy();
    destination.store = destination.scratch.get();
  } else {
    destination.store = is_missing && !may_create ? &history.existing() : &history.created_if_missing();
  }
  if (!is_missing) return;
  verification.repository_created = !dry_run;
  const std::string shown = history.address().shown();
  const bool catches_up =
      std::ranges::any_of(destination.jobs, [](const SuiteJob* job) { return !job->missed.periods.empty(); });
  const std::string what = dry_run              ? "there is no repository at " + shown
                           : file_exists_before ? "the repository " + shown + " was empty, and starts anew"
                                                : "created the repository " + shown;
  verification.notices.push_back(what + (catches_up ? ""
                                         : dry_run  ? ", so no check has history"
                                                    : "; no check has history yet"));
}

void judge(SuiteJob& job, Ledger& ledger, const VerifyOptions& options) {
  SuiteMeasurer& measurer = *job.measurer;
  adopt_history(measurer.suite(), job.time.time, ledger);
  job.notices = save_missed(measurer.selection(), job.missed, ledger);
  job.run = weigh(judge_run(measurer.selection(), job.measurements, ledger, job.time,
                            [&]() -> Engine& { return measurer.engine(); }));
  job.rest();
  if (!options.dry_run) std::ranges::move(guard_past_period(job.run, ledger), std::back_inserter(job.notices));
  withdraw_future_nights(job.run, job.now, ledger);
  job.run = find_incidents(std::move(job.run), ledger);
  job.run.changes.labels = options.labels;
}

void gather_results(SuiteJob& job, const Ledger& ledger, const VerifyOptions& options, bool with_reports) {
  job.results = results_of(job.run, ledger, options, with_reports);
  // A file that is tried out in memory has no history to lose.
  const bool is_trial = !options.source.empty() && job.history->address().is(Address::Kind::memory);
  if (!is_trial) job.blindness = job.suite().folder ? stalled_folder(job.run) : lost_history(job.run, ledger);
  job.watches.clear();
  if (with_reports) job.lessons = explain_suite(job.suite(), ledger);
  for (const Check* check : job.measurer->selection().checks) {
    const CheckContext context{ledger, job.suite(), *check, job.time};
    if (auto grid = with_reports ? form_of(*check).grid(context, {.to = job.time.time}, nullptr) : std::nullopt)
      job.watches.push_back(std::move(*grid));
  }
}

/// The tables of one source are all judged before any is stored, since one's incident may follow from another's.
void judge_and_store(std::span<SuiteJob* const> tables, Ledger& ledger, const VerifyOptions& options,
                     bool with_reports) {
  std::vector<Run*> runs;
  for (SuiteJob* job : tables) {
    judge(*job, ledger, options);
    runs.push_back(&job->run);
  }
  trace_across_tables(runs);
  std::vector<CommittedRun> committed;
  committed.reserve(runs.size());
  for (const Run* run : runs) committed.push_back({run, commit(*run, ledger)});
  queue_events(committed, options, ledger);
  for (SuiteJob* job : tables) gather_results(*job, ledger, options, with_reports);
}

/// No transaction ends until every suite is judged, since a later one may yet turn out to be wrong.
void judge_and_store_all(Destinations& destinations, const VerifyOptions& options, bool with_reports,
                         Verification& verification) {
  for (auto& [name, destination] : destinations) open(destination, options.dry_run, verification);
  until_committed([&] {
    std::list<Transaction> transactions;
    for (auto& [name, destination] : destinations) {
      transactions.emplace_back(*destination.store, Access::write);
      Ledger ledger{*destination.store, destination.history->address()};
      for (auto first = destination.jobs.begin(); first != destination.jobs.end();) {
        const std::shared_ptr<const Lineage>& source = (*first)->suite().lineage;
        const auto end = std::find_if(first + 1, destination.jobs.end(),
                                      [&](const SuiteJob* job) { return !source || job->suite().lineage != source; });
        judge_and_store({std::exchange(first, end), end}, ledger, options, with_reports);
      }
      std::ranges::move(destination.store->notices(), std::back_inserter(verification.notices));
    }
    for (Transaction& transaction : transactions) transaction.commit();
  });
}

void locate_faults(const Destination& destination, Names& notices) {
  for (SuiteJob* job : destination.jobs) {
    try {
      if (add_hotspots(job->run, *job->measurer, notices)) save_hotspots(job->run, *destination.store);
    } catch (const Error& problem) {
      notices.push_back("could not store where the fault lies: " + full_message(problem));
    }
    job->rest();
  }
}

void notify(const Destination& destination, Names& notices) {
  for (const SuiteJob* job : destination.jobs) {
    const Suite& suite = job->suite();
    if (suite.notify.empty()) continue;
    try {
      std::ranges::move(deliver(*destination.store, {suite.name, suite.tags}, suite.notify),
                        std::back_inserter(notices));
    } catch (const Error& problem) {
      // The run is stored by now, and so are its letters. The other suites would only wait for the same lock.
      return notices.push_back("could not notify, and the outbox keeps the events for the next run: " +
                               full_message(problem));
    }
  }
}

/// A suite that came through a pipe could not be looked into before.
void refuse_rows_on_inputs(const RowFiles& files, const Suite& suite) {
  if (!files.are_wanted()) return;
  Inputs inputs;
  for (const std::string& input : inputs_of(suite)) inputs.add_argument(input);
  for (const std::string& path : files.paths()) {
    if (inputs.includes(path))
      throw UsageError{{path}, "the rows would overwrite a file that the suite reads", "name another file"};
  }
}

void hand_over(SuiteJob& job, const RowFiles& files, Verification& verification) {
  try {
    verification.rows =
        hand_over_rows(*job.measurer, job.measurements, failures_of(job.run), files, verification.notices);
  } catch (const Error& problem) {
    verification.errors.emplace_back(problem.where, std::string{"no rows were written: "} + problem.what(),
                                     problem.hint);
    verification.status = Status::error;
    verification.has_error = true;
  }
}

void add_incident(SeriesResult& one, const Run& run) {
  one.result.owner = run.suite->owner_of(*one.findings->check);
  if (one.result.status < Status::warn) return;
  const IncidentView& view = *run.incidents.of(one.failure);
  one.result.incident = view.incident.id;
  one.result.leads = view.lead().id == one.failure;
  one.result.is_acknowledged = view.is_answered();
}

void collect(SuiteJob& job, const VerifyOptions& options, Verification& verification) {
  std::ranges::move(job.measurer->notices(), std::back_inserter(verification.notices));
  std::ranges::move(job.notices, std::back_inserter(verification.notices));
  std::ranges::move(inputs_of(job.suite()), std::back_inserter(verification.inputs));
  for (const std::optional<Error>& error : {job.run.unreadable, job.blindness}) {
    // The tables of a database that does not answer all have one error.
    if (error && std::ranges::count(verification.errors, full_message(*error),
                                    [](const Error& known) { return full_message(known); }) == 0)
      verification.errors.push_back(*error);
  }
  if (job.blindness) {
    verification.status = Status::error;
    verification.has_error = true;
  }
  if (const auto& folder = job.suite().folder;
      folder && !job.time.is_given && !job.blindness && job.now > folder->newest + 3 * folder->longest_gap)
    verification.notices.push_back("the newest file is that of " + job.suite().zone.brief(folder->newest) +
                                   "; to fail when a night's file is missing, add --at yesterday");
  std::ranges::move(job.lessons, std::back_inserter(verification.overview.lessons));
  std::ranges::move(shown_incidents(job.run, options), std::back_inserter(verification.incidents));
  std::ranges::move(job.watches, std::back_inserter(verification.overview.watches));
  add_examples(job.run, job.results, *job.measurer, verification.notices);
  job.rest();
  if (!job.suite().checks.empty()) verification.runs.push_back({job.suite().name, job.suite().file, job.suite().tags});
  for (SeriesResult& one : job.results) {
    verification.status = std::max(verification.status, one.result.status);
    verification.has_error = verification.has_error || (one.result.status == Status::error && !one.result.is_quiet);
    add_incident(one, job.run);
    verification.checks.push_back(std::move(one.result));
    if (one.report) verification.overview.reports.push_back(std::move(*one.report));
  }
}

void gather_incidents(Verification& verification) {
  CauseList causes = gather_by_cause(std::exchange(verification.incidents, {}));
  for (ShownIncident& incident : causes.incidents)
    (incident.view.resolved ? verification.resolved : verification.incidents).push_back(std::move(incident));
  for (ShownCheck& check : verification.checks) {
    const auto shown = causes.shown_ids.find(check.incident);
    if (shown == causes.shown_ids.end() || shown->second == check.incident) continue;
    check.incident = shown->second;
    check.leads = false;
  }
}

}  // namespace

Verification verify_suites(const Names& paths, const VerifyOptions& options, Timestamp now, const Products& products) {
  if (paths.empty()) throw UsageError{{}, "no suite was given"};
  Histories histories;
  std::list<SuiteJob> jobs;
  const RunRequest request = request_of(options, options.dry_run ? Notify::ignored : Notify::needed);
  for (auto& measurer : load_suites(paths, request, {.now = now}, histories)) {
    const Suite& suite = measurer->suite();

    refuse_rows_on_inputs(products.rows, suite);
    jobs.push_back({std::move(measurer), &histories.at(choose_repository(options.repository, &suite)),
                    run_time(suite, options.at, now)});
    jobs.back().now = now;
  }
  if (products.rows.are_wanted() && (jobs.size() > 1 || !jobs.front().suite().source))
    throw UsageError{{},
                     "--failing-rows and --passing-rows take the rows of one dataset",
                     "run one suite that has a source, and pick one of many tables with --table"};
  products.rows.remove();
  Verification verification{.time = jobs.front().time.time};
  jobs.front().is_alone = jobs.size() == 1;
  verification.overview.zone = jobs.front().suite().zone;
  if (jobs.size() == 1) verification.overview.every = jobs.front().suite().every;
  measure_all(jobs, options);
  Destinations destinations = destinations_of(jobs);
  judge_and_store_all(destinations, options, products.with_reports, verification);
  for (const auto& [name, destination] : destinations) {
    locate_faults(destination, verification.notices);
    notify(destination, verification.notices);
  }
  if (products.rows.are_wanted() && !jobs.front().run.is_day_off) hand_over(jobs.front(), products.rows, verification);
  for (SuiteJob& job : jobs) collect(job, options, verification);
  gather_incidents(verification);
  return verification;
}

Statements explain_suites(const Names& paths, const VerifyOptions& options, Timestamp now) {
  Statements statements;
  Histories histories;
  for (const auto& measurer : load_suites(paths, request_of(options), {.tables = TablesOf::data}, histories)) {
    const Suite& suite = measurer->suite();
    const RunTime time = run_time(suite, options.at, now);
    const MeasureOptions when = measure_options(suite, time);
    History& history = histories.at(choose_repository(options.repository, &suite));
    measurer->start_from(load_rule_books(history, suite, time.time));
    FileStates kept = load_file_states(history, suite);
    std::ranges::move(measurer->explain(when, std::move(kept)), std::back_inserter(statements.sql));
    std::ranges::move(measurer->notices(), std::back_inserter(statements.notices));
  }
  return statements;
}

}  // namespace tidemark
