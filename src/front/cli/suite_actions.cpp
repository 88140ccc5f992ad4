// The commands that run a suite.

#include <optional>

#include "front/app/backfill.hpp"
#include "front/app/backtest.hpp"
#include "front/app/lint.hpp"
#include "front/app/verify.hpp"
#include "front/cli/action.hpp"
#include "front/report/listings.hpp"
#include "front/report/summaries.hpp"
#include "front/report/verify_report.hpp"
#include "logic/model/status.hpp"

namespace tidemark {
namespace {

Flag source_flag(VerifyOptions& options) {
  return flag("--source", "DATA", "Read this in place of the suite's source", options.source);
}

Flag only_flag(VerifyOptions& options) { return flag("--only", "NAME", "Only the check with this name", options.only); }

VerifyOptions with_reading(VerifyOptions options, const DataOptions& data, const Invocation& invocation) {
  options.reading_options = data.reading_options;
  options.memory_limit = data.memory_limit;
  options.threads = data.threads;
  options.timeout = data.timeout;
  options.progress = invocation.progress;
  return options;
}

class VerifyAction final : public Action {
 public:
  Flags flags() override {
    const auto read_fail_on = [this](const Setting& value) { fail_on_ = FailOn::parse(value); };
    return Flags{source_flag(options_),
                 references_flag(options_.references),
                 flag("--at", "TIME", "The run's time (default: now)", options_.at),
                 added_tags_flag(options_.tags),
                 labels_flag(options_.labels),
                 only_flag(options_),
                 dry_run_flag(options_.dry_run),
                 explain_flag(explain_),
                 parsed_flag("--fail-on", "learning|warn|fail|new|never", "The least that exits 1 (default: fail)",
                             read_fail_on),
                 flag("--no-examples", "Show no values from rows", options_.examples, false),
                 flag("--failing-rows", "FILE", "Write the rows that break a check, as .parquet, .jsonl or .csv",
                      rows_.failing),
                 flag("--passing-rows", "FILE", "Write the other rows", rows_.passing),
                 repo_flag(options_.repository),
                 zone_flag(options_.timezone)} +
           data_flags(data_);
  }

  void settle(OutputOptions& output) const override {
    if (explain_) refuse_reports_on_sql(output);
    output.other_files = rows_.paths();
    rows_.require_formats();
  }

  Reply run(const Invocation& invocation) override {
    const VerifyOptions options = with_reading(options_, data_, invocation);
    if (explain_) return {statements_output(explain_suites(invocation.operands, options, invocation.now))};
    Verification verification =
        verify_suites(invocation.operands, options, invocation.now, {invocation.wants("html"), rows_});
    const ExitCode code = verification.has_error         ? k_exit_error
                          : fail_on_.stops(verification) ? k_exit_found
                                                         : k_exit_ok;
    Names inputs = verification.inputs;
    return {verify_output(std::move(verification), options, fail_on_), code, std::move(inputs)};
  }

 private:
  VerifyOptions options_;
  RowFiles rows_;
  DataOptions data_;
  bool explain_ = false;
  FailOn fail_on_;
};

class LintAction final : public Action {
 public:
  Flags flags() override { return {}; }
  Reply run(const Invocation& invocation) override { return {lint_output(lint(invocation.operands))}; }
};

class BackfillAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--time-column", "COLUMN", "The column that dates each row (default: the suite's)",
                      options_.time_column),
                 source_flag(options_.run),
                 references_flag(options_.run.references),
                 added_tags_flag(options_.run.tags),
                 only_flag(options_.run),
                 dry_run_flag(options_.run.dry_run),
                 repo_flag(options_.run.repository),
                 zone_flag(options_.run.timezone)} +
           range_flags(options_.range) + data_flags(data_);
  }

  Reply run(const Invocation& invocation) override {
    options_.run = with_reading(options_.run, data_, invocation);
    const BackfillResult result = backfill(invocation.operand(0), options_, invocation.now);
    return {backfill_output(result, options_.run.dry_run), result.errors.empty() ? k_exit_ok : k_exit_error};
  }

 private:
  BackfillOptions options_;
  DataOptions data_;
};

class BacktestAction final : public Action {
 public:
  Flags flags() override {
    return Flags{added_tags_flag(options_.run.tags), only_flag(options_.run), repo_flag(options_.run.repository),
                 zone_flag(options_.run.timezone),
                 flag("--table", "NAME", "Only this one of the suite's tables", table_)} +
           range_flags(options_.range);
  }

  Reply run(const Invocation& invocation) override {
    if (!table_.empty()) options_.run.reading_options["table"] = {table_};
    options_.with_reports = invocation.wants("html");
    return {backtest_output(backtest(invocation.operand(0), options_, invocation.now))};
  }

 private:
  BacktestOptions options_;
  std::string table_;
};

}  // namespace

ActionPtr verify_action() { return std::make_unique<VerifyAction>(); }
ActionPtr lint_action() { return std::make_unique<LintAction>(); }
ActionPtr backfill_action() { return std::make_unique<BackfillAction>(); }
ActionPtr backtest_action() { return std::make_unique<BacktestAction>(); }

}  // namespace tidemark
