// The commands that look at a dataset without a suite.

#include <algorithm>
#include <filesystem>

#include "analyzer/measurable.hpp"
#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "core/files.hpp"
#include "draft/draft.hpp"
#include "draft/skywalking.hpp"
#include "report/listings.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {
namespace {

/// A suite's paths start from its own folder.
std::string as_seen_from(const std::string& suite, const std::string& path) {
  namespace fs = std::filesystem;
  if (suite.empty() || path == "-" || is_url(path) || fs::path{path}.is_absolute()) return without_secrets(path);
  const fs::path whole = fs::path{canonical_path(fs::absolute(path).parent_path())} / fs::path{path}.filename();
  return whole.lexically_proximate(fs::path{canonical_path(suite)}.parent_path());
}

}  // namespace

Reply run_init(const Arguments& arguments) {
  const std::string target = arguments.one("--output");
  if (arguments.operands.empty() != arguments.has("--from-skywalking"))
    throw UsageError{
        {}, "init takes either DATA or --from-skywalking", "for example: tidemark init orders.csv -o orders.yaml"};
  if (!target.empty() && file_exists(target) && !arguments.has("--force"))
    throw UsageError{{target}, "the file exists", "name another, or add --force to replace it"};
  std::string suite;
  Names notices;
  if (arguments.operands.empty()) {
    const Conversion conversion =
        convert_skywalking(arguments.one("--from-skywalking"),
                           static_cast<int>(count_flag(arguments, "--skywalking-version").value_or(8)));
    suite = conversion.suite;
    for (const std::string& note : conversion.left_out) notices.push_back("not carried over: " + note);
    if (!arguments.has("--skywalking-version"))
      notices.emplace_back(
          "the rules count as SkyWalking 8.6 and later do; for the later alarms of 6 and 7, add --skywalking-version "
          "6");
  } else {
    const VerifyOptions options = verify_options(arguments);
    Engine engine{engine_options(options), zone_flag(arguments)};
    Dataset data{engine, source_of(arguments.operands[0], options)};
    suite = draft_suite(data, {as_seen_from(target, arguments.operands[0]), reading_options_node(options), target});
    notices = data.notices();
    if (without_secrets(arguments.operands[0]) != arguments.operands[0])
      notices.emplace_back(
          "the suite has the URL without its password and parameters; add what it needs as ${VARIABLE}");
  }
  Output output{.document = Node::Map{{"suite", suite}}, .text = [suite](bool /*colour*/) { return suite; }};
  if (!target.empty()) {
    replace_file(target, suite);
    output = summary_output(Node::Map{{"suite", suite}, {"file", target}},
                            "wrote " + target + "; run it with: tidemark verify " + target);
  }
  output.notices = notices;
  return {output};
}

Reply run_analyze(const Arguments& arguments) {
  const VerifyOptions options = verify_options(arguments);
  const Zone zone = zone_flag(arguments);
  Source source = source_of(arguments.operands[0], options);
  if (arguments.has("--explain")) source = previewed(source);
  const Timestamp now = time_flag(arguments, "--at", zone).value_or(TimeRange{clock_now()}).from;
  std::vector<Request> requests;
  for (const Metric& metric : metric_flags(arguments, true)) requests.push_back({metric, arguments.all("--by")});
  if (requests.empty())
    throw UsageError{
        {}, "analyze needs a --metric", "for example --metric size; tidemark analyze --help lists them all"};
  Engine engine{engine_options(options), zone};
  for (const Request& request : requests)
    check_measurable(request.metric, {"--metric"}, source, [&]() -> Engine& { return engine; });
  Dataset data{engine, source};
  Measurer measurer{data, {.now = now, .date = now}};
  if (arguments.has("--explain")) return {statements_output(measurer.explain(requests), data.notices())};
  const std::vector<Measured> results = measurer.measure(requests);
  Output output = analyze_output(requests, results);
  output.notices = data.notices();
  return {output, std::ranges::any_of(results, [](const Measured& result) { return result.error.has_value(); })
                      ? k_exit_error
                      : k_exit_ok};
}

}  // namespace tidemark
