#include <fmt/core.h>

#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "rollup/rollup.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {
namespace {

Output rollup_output(const RollupResult& result, const Zone& zone) {
  Output output{.rows = "datasets",
                .columns = {"name", "table", "periods", "skipped", "rows", "points", "from", "to"},
                .notices = result.notices};
  std::string text;
  for (const RollupResult::Dataset& dataset : result.datasets) {
    const std::optional<TimeRange>& starts = dataset.starts;
    output.document.entry("datasets")
        .push(Node::Map{{"name", dataset.name},
                        {"table", dataset.table},
                        {"periods", dataset.periods},
                        {"skipped", dataset.skipped},
                        {"rows", dataset.rows},
                        {"points", dataset.points},
                        {"from", starts ? Node{iso_time(starts->from)} : Node{}},
                        {"to", starts ? Node{iso_time(starts->to)} : Node{}}});
    std::string line = dataset.name + ": no new period";
    if (starts) {
      line = fmt::format("{}: {} to {}, in {} from {}", dataset.name, counted(dataset.rows, "row"), dataset.table,
                         counted(dataset.periods, "period"), zone.brief(starts->from));
    }
    if (dataset.points > 0) line += "; recorded " + counted(dataset.points, "point");
    if (dataset.skipped > 0)
      line += fmt::format("; skipped {} done before, which --redo replaces", counted(dataset.skipped, "period"));
    text += printable(line) + "\n";
  }
  output.text = [text](bool /*colour*/) { return text; };
  if (result.error) output.errors.push_back(*result.error);
  return output;
}

}  // namespace

Reply run_rollup(const Arguments& arguments) {
  for (const char* flag : {"--dest", "--every"}) {
    if (!arguments.has(flag))
      throw UsageError{
          {}, fmt::format("rollup needs {}", flag), "for example: tidemark rollup " + arguments.command->example};
  }
  if (arguments.has("--redo") && !arguments.has("--from"))
    throw UsageError{{"--redo"}, "it needs the periods to replace", "add --from and --to"};
  const Context context{arguments};
  const VerifyOptions shared = verify_options(arguments);
  const Node every{arguments.one("--every")};
  const Node delay{arguments.has("--delay") ? arguments.one("--delay") : "0"};
  const RollupResult result = run_rollups(arguments.operands, {.source = written_source(shared.source, shared),
                                                               .destination = arguments.one("--dest"),
                                                               .repository = shared.repository,
                                                               .tags = shared.tags,
                                                               .every = Setting{every, "", "--every"}.period(),
                                                               .delay = Setting{delay, "", "--delay"}.duration(),
                                                               .zone = context.zone,
                                                               .range = range_flags(arguments, context.zone),
                                                               .redo = arguments.has("--redo"),
                                                               .now = clock_now(),
                                                               .engine = engine_options(shared)});
  return {rollup_output(result, context.zone), result.error ? k_exit_error : k_exit_ok};
}

}  // namespace tidemark
