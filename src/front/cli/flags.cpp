#include "front/cli/flags.hpp"

#include <functional>
#include <optional>

#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_threads = 1024;

}  // namespace

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

Flag flag(std::string name, std::string help, bool& member, bool when_given) {
  return {{std::move(name), "", std::move(help)},
          [&member, when_given](const Names& /*values*/) { member = when_given; }};
}

Flag flag(std::string name, std::string value_name, std::string help, std::string& member) {
  return {{std::move(name), std::move(value_name), std::move(help)},
          [&member](const Names& values) { member = values[0]; }};
}

Flag flag(std::string name, std::string value_name, std::string help, Names& member) {
  return {{std::move(name), std::move(value_name), std::move(help), true},
          [&member](const Names& values) { member = values; }};
}

Flag flag(std::string name, std::string help, Tags& member) {
  return {{name, "KEY=VALUE", std::move(help), true},
          [&member, name = std::move(name)](const Names& values) { member = parse_tags(values, name); }};
}

Flag flag(std::string name, std::string help, std::optional<std::size_t>& member) {
  return parsed_flag(std::move(name), "N", std::move(help),
                     [&member](const Setting& value) { member = value.count(1); });
}

Flag parsed_flag(std::string name, std::string value_name, std::string help, std::function<void(const Setting&)> read) {
  return {{name, std::move(value_name), std::move(help)},
          [name = std::move(name), read = std::move(read)](const Names& values) {
            const Node text{values[0]};
            read({text, "", name});
          }};
}

Flag repo_flag(std::string& member) {
  return flag("--repo", "REPO",
              "x.db, x.json, memory: or postgresql://… (default: the suite's, $TIDEMARK_REPO or tidemark.db)", member);
}

Flag suite_flag(std::string& member) {
  return flag("--suite", "SUITE", "Take the repository, time zone and tags from this suite", member);
}

Flag zone_flag(std::string& member) { return flag("--timezone", "ZONE", "What defines days (default: UTC)", member); }
Flag added_tags_flag(Tags& member) { return flag("--tag", "Add a tag", member); }
Flag wanted_tags_flag(Tags& member) { return flag("--tag", "Only series that have this tag", member); }
Flag metrics_flag(Names& member) { return flag("--metric", "METRIC", "Only this metric", member); }
Flag labels_flag(Tags& member) { return flag("--label", "Store a note with the run, such as a commit", member); }
Flag references_flag(Tags& member) {
  Flag references = flag("--reference", "Name another dataset, for the metrics that take references", member);
  references.info.value_name = "NAME=DATA";
  return references;
}

Flag dry_run_flag(bool& member) { return flag("--dry-run", "Store nothing and send nothing", member); }
Flag explain_flag(bool& member) { return flag("--explain", "Print the SQL in place of running it", member); }

Flags range_flags(RangeOptions& options) {
  return {flag("--from", "TIME", "From this time on", options.from),
          flag("--to", "TIME", "Up to this time; a date covers its whole day", options.to)};
}

Flags repository_flags(RepositoryOptions& options) {
  return {repo_flag(options.repository), suite_flag(options.suite), zone_flag(options.timezone)};
}

Flags under_topic(const std::string& topic, Flags flags) {
  for (Flag& each : flags) each.info.topic = topic;
  return flags;
}

Flags data_flags(DataOptions& options, RowPicking picking) {
  Flags flags;
  for (const ReadingOption& option : reading_options()) {
    if (option.picks_rows && picking == RowPicking::not_offered) continue;
    flags.push_back(
        {{option.flag, option.value_name, option.help, option.repeats, option.key == std::string{"null_values"}},
         [&options, &option](const Names& values) {
           options.reading_options[option.key] = *option.value_name != 0 ? values : Names{"false"};
         }});
  }
  return under_topic("Reading data", flags) +
         under_topic(
             "Limits",
             {flag("--memory-limit", "SIZE", "Spill to disk beyond this, such as 2GB", options.memory_limit),
              parsed_flag("--threads", "N", "Default: one for each core",
                          [&options](const Setting& value) { options.threads = value.count(1, k_most_threads); }),
              parsed_flag("--timeout", "DURATION", "Cancel a query that takes longer, such as 10m",
                          [&options](const Setting& value) { options.timeout = value.period().nominal(); })});
}

}  // namespace tidemark
