// The commands that look at a dataset without a suite.

#include <algorithm>

#include "front/app/analyze.hpp"
#include "front/app/init.hpp"
#include "front/app/match.hpp"
#include "front/app/roll_up.hpp"
#include "front/cli/action.hpp"
#include "front/report/compare_report.hpp"
#include "front/report/listings.hpp"
#include "front/report/match_report.hpp"
#include "front/report/profile_report.hpp"
#include "front/report/summaries.hpp"
#include "measure/rows/row_writer.hpp"

namespace tidemark {
namespace {

class InitAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--output", "SUITE", "Write here, not to standard output", options_.output),
                 flag("--force", "Replace the file if it exists", options_.force),
                 flag("--time-column", "COLUMN", "The column that dates each row, where one table holds many days",
                      options_.time_column),
                 flag("--from-dbt", "FILE", "Take the tests of this schema.yml or manifest.json, for the database DATA",
                      options_.from_dbt),
                 flag("--from-skywalking", "FILE", "Convert an alarm-settings.yml instead", options_.from_skywalking),
                 flag("--skywalking-version", "Count as this major version does (default: 8)",
                      options_.skywalking_version),
                 zone_flag(options_.timezone)} +
           data_flags(options_.reading);
  }

  Reply run(const Invocation& invocation) override {
    options_.data = invocation.operand(0);
    options_.reading.progress = invocation.progress;
    return {init_output(init_suite(options_, invocation.now), options_.output)};
  }

 private:
  InitOptions options_;
};

class AnalyzeAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--metric", "METRIC", "What to measure", options_.metrics),
                 flag("--by", "COLUMN", "Measure each value of this column apart", options_.by),
                 flag("--at", "TIME", "The clock, for freshness", options_.at),
                 references_flag(options_.references),
                 explain_flag(explain_),
                 zone_flag(options_.timezone)} +
           data_flags(options_.reading);
  }

  void settle(OutputOptions& output) const override {
    if (explain_) refuse_reports_on_sql(output);
  }

  Reply run(const Invocation& invocation) override {
    options_.data = invocation.operand(0);
    options_.reading.progress = invocation.progress;
    if (explain_) return {statements_output(explain_analysis(options_, invocation.now))};
    const Analysis analysis = analyze(options_, invocation.now);
    const bool failed =
        std::ranges::any_of(analysis.results, [](const Measured& one) { return one.error.has_value(); });
    return {analyze_output(analysis), failed ? k_exit_error : k_exit_ok};
  }

 private:
  AnalyzeOptions options_;
  bool explain_ = false;
};

class ProfileAction final : public Action {
 public:
  Flags flags() override { return Flags{zone_flag(options_.timezone)} + data_flags(options_.reading); }

  Reply run(const Invocation& invocation) override {
    options_.data = invocation.operand(0);
    options_.reading.progress = invocation.progress;
    return {profile_output(profile(options_, invocation.now))};
  }

 private:
  ProfileCommandOptions options_;
};

Tolerance tolerance_of(const Setting& value) {
  const std::string text = value.text();
  if (!text.ends_with('%')) return {.absolute = value.number_in(0, k_infinity)};
  const Node percent{text.substr(0, text.size() - 1)};
  return {.relative = value.with(percent).number_in(0, k_infinity) / 100};
}

/// One that names no column comes first, so that those which do have the last word.
std::vector<ColumnTolerance> tolerances_of(const Names& given) {
  std::vector<ColumnTolerance> tolerances;
  for (const std::string& text : given) {
    const std::size_t equals = text.rfind('=');
    const bool is_for_all = equals == std::string::npos;
    const Node amount{text.substr(equals + 1)};
    tolerances.insert(is_for_all ? tolerances.begin() : tolerances.end(),
                      {is_for_all ? "*" : text.substr(0, equals), tolerance_of({amount, "", "--tolerance"})});
  }
  return tolerances;
}

class CompareAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--key", "COLUMN", "A column that tells rows apart (default: whole rows are counted)",
                      options_.key),
                 flag("--exclude", "COLUMN", "Leave out this column, or those that a glob matches", options_.excluded),
                 flag("--tolerance", "[COLUMN=]AMOUNT",
                      "Forgive numbers that differ by so much, such as 0.01 or price=1%", tolerances_),
                 flag("--different-rows", "FILE", "Write all the rows that differ, as .parquet, .jsonl or .csv",
                      options_.different_rows),
                 flag("--left", "A reading option for A alone, such as table=orders", options_.left_reading),
                 flag("--right", "The same for B", options_.right_reading),
                 flag("--no-examples", "Show no values from rows", options_.examples, false),
                 zone_flag(options_.timezone)} +
           data_flags(options_.reading);
  }

  void settle(OutputOptions& output) const override {
    if (options_.different_rows.empty()) return;
    require_row_format(options_.different_rows);
    output.other_files = {options_.different_rows};
  }

  Reply run(const Invocation& invocation) override {
    options_.left = invocation.operand(0);
    options_.tolerances = tolerances_of(tolerances_);
    options_.right = invocation.operand(1);
    options_.reading.progress = invocation.progress;
    const ComparedDatasets compared = compare(options_);
    return {compare_output(compared), compared.differences.are_none() ? k_exit_ok : k_exit_found};
  }

 private:
  CompareOptions options_;
  Names tolerances_;
};

class MatchAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--time-column", "COLUMN", "The column that dates each event (default: the pattern's)",
                      options_.time_column),
                 flag("--key", "COLUMN", "Match each of this column's values apart", options_.key),
                 flag("--timeouts", "Also list the attempts that timed out", options_.timeouts),
                 metrics_flag(options_.metrics), wanted_tags_flag(options_.where.tags)} +
           repository_flags(options_.where) + range_flags(options_.range) + data_flags(options_.reading);
  }

  Reply run(const Invocation& invocation) override {
    options_.pattern = invocation.operand(0);
    options_.events = invocation.operand(1);
    options_.reading.progress = invocation.progress;
    if (!invocation.wants("json") && !invocation.wants("csv")) options_.most = k_matches_shown;
    const Matches matches = match(options_, invocation.now);
    Reply reply{match_output(matches.pattern, matches.listing, options_.timeouts, matches.zone)};
    reply.output.notices = matches.notices;
    if (matches.listing.of(Ending::match).count + matches.listing.of(Ending::timeout).count > 0)
      reply.code = k_exit_found;
    return reply;
  }

 private:
  MatchOptions options_;
};

class RollupAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--source", "DB", "A database or files, for the datasets that name none", options_.source),
                 flag("--dest", "DB", "A SQLite file, or a postgresql:// or mysql:// URL", options_.destination),
                 parsed_flag("--every", "DURATION", "The length of a period, such as 5m or 1d",
                             [this](const Setting& value) { options_.every = value.period(); }),
                 parsed_flag("--delay", "DURATION", "Wait this long after a period for its late rows",
                             [this](const Setting& value) { options_.delay = value.duration(); }),
                 flag("--redo", "Replace the periods that are done", options_.redo),
                 flag("--repo", "REPO", "Also record the numeric fields as metrics there", options_.where.repository),
                 added_tags_flag(options_.where.tags),
                 zone_flag(options_.where.timezone)} +
           range_flags(options_.range) + data_flags(options_.reading, RowPicking::not_offered);
  }

  Reply run(const Invocation& invocation) override {
    options_.templates = invocation.operands;
    options_.reading.progress = invocation.progress;
    const RollupResult result = roll_up(options_, invocation.now);
    return {rollup_output(result, parse_zone(options_.where.timezone)), result.error ? k_exit_error : k_exit_ok};
  }

 private:
  RollUpOptions options_;
};

}  // namespace

ActionPtr init_action() { return std::make_unique<InitAction>(); }
ActionPtr analyze_action() { return std::make_unique<AnalyzeAction>(); }
ActionPtr profile_action() { return std::make_unique<ProfileAction>(); }
ActionPtr compare_action() { return std::make_unique<CompareAction>(); }
ActionPtr match_action() { return std::make_unique<MatchAction>(); }
ActionPtr rollup_action() { return std::make_unique<RollupAction>(); }

}  // namespace tidemark
