#include "front/app/explain.hpp"

#include "night/judge/watch_memory.hpp"
#include "night/run/adoption.hpp"
#include "night/run/loading.hpp"

namespace tidemark {

std::vector<ExplainedWatch> explain_suite(const Suite& suite, const Ledger& ledger) {
  const std::string dataset = suite.tags.contains(k_table_tag) ? suite.tags.at(k_table_tag) : suite.name;
  std::vector<ExplainedWatch> watches;
  for (const Check& check : suite.checks) {
    if (check.watch() != nullptr)
      watches.push_back({dataset, check.name, suite.zone, suite.every, WatchMemory{ledger, suite, check}.learnt()});
  }
  return watches;
}

std::vector<ExplainedWatch> explain_watches(const RepositoryOptions& options, Timestamp now) {
  if (options.suite.empty()) throw UsageError{{}, "explain needs a suite", "add --suite FILE"};
  RunRequest request{.overrides = {.timezone = options.timezone, .tags = options.tags, .notify = Notify::ignored},
                     .repository = options.repository};
  Histories histories;
  const auto measurers = load_suites({options.suite}, request, {.tables = TablesOf::history}, histories);
  History& history = histories.at(choose_repository(options.repository, &measurers.at(0)->suite()));
  const auto store = history.scratch_copy();
  const Transaction never_committed{*store, Access::write};
  Ledger ledger{*store, history.address()};
  std::vector<ExplainedWatch> watches;
  for (const auto& measurer : measurers) {
    Suite& suite = measurer->suite();
    adopt_history(suite, now, ledger);
    std::ranges::move(explain_suite(suite, ledger), std::back_inserter(watches));
  }
  if (watches.empty()) throw UsageError{{options.suite}, "the suite has no watch", "add the check '- watch: true'"};
  return watches;
}

}  // namespace tidemark
