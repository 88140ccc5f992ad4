// The commands that run a suite.

#include <fmt/core.h>

#include <algorithm>

#include "app/backfill.hpp"
#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "core/document.hpp"
#include "core/mistakes.hpp"
#include "core/status.hpp"
#include "pattern/search.hpp"
#include "report/listings.hpp"
#include "report/page.hpp"
#include "report/verify_report.hpp"
#include "rollup/rollup.hpp"
#include "rollup/template.hpp"
#include "run/file_states.hpp"
#include "run/verify.hpp"
#include "suite/pattern_parser.hpp"

namespace tidemark {
namespace {

/// What the file holds, and the warnings about it. Throws UsageError.
std::pair<std::string, std::vector<Error>> lint_file(const std::string& path) {
  if (is_template(path)) return {counted(lint_template(path), "dataset"), {}};
  if (read_document(path)["steps"].is_list()) {
    const Pattern pattern = load_pattern(path);
    Engine engine;
    check_conditions(pattern, engine);
    return {counted(pattern.steps.size(), "step"), {}};
  }
  const SuiteMeasurer loaded{path, {}, Notify::checked};
  return {counted(loaded.checks().size(), "check"), loaded.suite().warnings};
}

Output explain_suites(const Names& paths, const VerifyOptions& options) {
  Names statements;
  Names notices;
  for (const auto& loaded : load_suites(paths, options, Notify::ignored)) {
    const Suite& suite = loaded->suite();
    const MeasureOptions when = measure_options(suite, run_time(suite, options.at, clock_now()));
    std::ranges::move(loaded->explain(when, load_file_states(choose_repository(options.repository, &suite), suite)),
                      std::back_inserter(statements));
    std::ranges::move(loaded->notices(), std::back_inserter(notices));
  }
  return statements_output(statements, notices);
}

}  // namespace

Reply run_verify(const Arguments& arguments) {
  const VerifyOptions options = verify_options(arguments);
  if (arguments.has("--explain")) return {explain_suites(arguments.operands, options)};
  const std::string fail_on = arguments.has("--fail-on") ? choice_of(arguments.one("--fail-on"), "--fail-on",
                                                                     {"learning", "warn", "fail", "never"})
                                                         : "fail";
  const auto page = std::make_shared<Page>();
  VerifyResult result = run_suites(arguments.operands, options, arguments.wants("html") ? &page->reports : nullptr);
  page->zone = Zone{result.timezone, {}};
  if (arguments.operands.size() == 1) page->title = result.checks.at(0).suite;
  const bool failed = fail_on != "never" && result.status >= parse_status(fail_on);
  const ExitCode code = result.status == Status::error ? k_exit_error : failed ? k_exit_found : k_exit_ok;
  Reply reply{verify_output(std::move(result), options), code};
  reply.output.page = page;
  reply.output.document.entry("fail_on") = fail_on;
  return reply;
}

Reply run_lint(const Arguments& arguments) {
  Node::List warnings;
  std::string text;
  Mistakes mistakes;
  for (const std::string& path : arguments.operands) {
    mistakes.attempt([&] {
      const auto [content, doubts] = lint_file(path);
      for (const Error& warning : doubts) {
        warnings.push_back(error_node(warning));
        text += error_text(warning, "warning");
      }
      text += printable(fmt::format("{}: {}, no mistakes", path, content)) + "\n";
    });
  }
  mistakes.raise();
  return {{.document = Node::Map{{"warnings", warnings}},
           .rows = "warnings",
           .columns = {"file", "line", "message", "hint"},
           .text = [text](bool /*colour*/) { return text; }}};
}

Reply run_backfill(const Arguments& arguments) {
  const VerifyOptions options = verify_options(arguments);
  const auto suites = load_suites(arguments.operands, options, Notify::ignored, arguments.one("--time-column"));
  const Suite& suite = suites[0]->suite();
  if (!suite.source) throw UsageError{{suite.file}, "the suite has no source", "give one with --source"};
  if (suite.time_column.empty())
    throw UsageError{{suite.file}, "backfill needs the column that dates each row", "add --time-column COLUMN"};
  const BackfillResult result = backfill(*suites[0], range_flags(arguments, suite.zone), options, clock_now());
  Node document = Node::Map{{"periods", result.periods.size()},
                            {"series", result.series},
                            {"points", result.points},
                            {"undefined", result.undefined}};
  std::string sentence =
      fmt::format("{} {} of {} in {}", options.dry_run ? "would store" : "stored", counted(result.points, "point"),
                  counted(result.series, "series"), counted(result.periods.size(), "period"));
  if (!result.periods.empty()) {
    document.entry("from") = iso_time(result.periods.front());
    document.entry("to") = iso_time(result.periods.back());
    sentence += fmt::format(", from {} to {}", suite.zone.brief(result.periods.front()),
                            suite.zone.brief(result.periods.back()));
  }
  if (result.undefined > 0)
    sentence += fmt::format("; {} had no value", short_number(static_cast<double>(result.undefined)));
  Output output = summary_output(document, sentence);
  output.notices = result.notices;
  output.errors = result.errors;
  return {output, result.errors.empty() ? k_exit_ok : k_exit_error};
}

Reply run_backtest(const Arguments& arguments) {
  const VerifyOptions options = verify_options(arguments);
  const auto suites = load_suites(arguments.operands, options, Notify::ignored);
  const Suite& suite = suites[0]->suite();
  const TimeRange range = range_flags(arguments, suite.zone);
  const auto store = open_store(choose_repository(options.repository, &suite), Access::read);
  const auto page = std::make_shared<Page>(Page{"Backtest of " + suite.name, {}, suite.zone});
  std::vector<Replayed> replays =
      backtest(*suites[0], *store, range, arguments.wants("html") ? &page->reports : nullptr);
  if (std::ranges::all_of(
          replays, [](const Replayed& replay) { return replay.timeline.findings.back().status == Status::error; })) {
    throw Error{{suite.file},
                "none of its checks has history in that range",
                "tidemark backfill or tidemark record gives it some"};
  }
  Output output = backtest_output(std::move(replays), suite.zone);
  output.notices = suites[0]->notices();
  output.page = page;
  return {output};
}

}  // namespace tidemark
