#include "cli/handlers.hpp"
#include "source/source.hpp"

namespace tidemark {
namespace {

using Flags = std::vector<Flag>;

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

Flags reading_flags(bool of_databases = true) {
  Flags flags;
  for (const ReadingOption& option : reading_options()) {
    if (of_databases || !option.picks_rows)
      flags.push_back({option.flag, option.value_name, option.help, option.repeats});
  }
  return flags + Flags{{"--memory-limit", "SIZE", "Spill to disk beyond this, such as 2GB"},
                       {"--threads", "N", "Default: one for each core"},
                       {"--timeout", "DURATION", "Cancel a query that takes longer, such as 10m"}};
}

std::vector<Command> make_commands() {
  const Flag repo{"--repo", "REPO",
                  "x.db, x.json, memory: or postgresql://… (default: the suite's, $TIDEMARK_REPO or tidemark.db)"};
  const Flag suite{"--suite", "SUITE", "Take the repository, time zone and tags from this suite"};
  const Flag zone{"--timezone", "ZONE", "What defines days (default: UTC)"};
  const Flag add_tag{"--tag", "KEY=VALUE", "Add a tag", true};
  const Flag tag{"--tag", "KEY=VALUE", "Only series that have this tag", true};
  const Flag metric{"--metric", "METRIC", "Only this metric", true};
  const Flag label{"--label", "KEY=VALUE", "Store a note with the run, such as a commit", true};
  const Flag source{"--source", "DATA", "Read this in place of the suite's source"};
  const Flag only{"--only", "NAME", "Only the check with this name", true};
  const Flag dry_run{"--dry-run", "", "Change nothing and send nothing"};
  const Flag explain{"--explain", "", "Print the SQL in place of running it"};
  const Flags range{{"--from", "TIME", "From this time on"},
                    {"--to", "TIME", "Up to this time; a date covers its whole day"}};
  const Flags output{{"--format", "FORMAT", "What standard output has (default: text)"},
                     {"--report", "FORMAT=FILE", "Also write a file", true}};
  const Flags reading = reading_flags() + output;
  return {
      {"init", "Profile a dataset and write a commented suite", "[DATA]",
       Flags{{"--output", "SUITE", "Write here, not to standard output"},
             {"--force", "", "Replace the file if it exists"},
             {"--from-skywalking", "FILE", "Convert an alarm-settings.yml instead"},
             {"--skywalking-version", "N", "Count as this major version does (default: 8)"},
             zone} +
           reading,
       "orders.csv -o orders.yaml", run_init},
      {"verify",
       "Measure, judge against history, and save",
       "SUITE...",
       Flags{source,
             {"--at", "TIME", "The run's time (default: now)"},
             add_tag,
             label,
             only,
             dry_run,
             explain,
             {"--fail-on", "learning|warn|fail|never", "The least that exits 1 (default: fail)"},
             {"--no-examples", "", "Show no values from rows"},
             repo,
             zone} +
           reading,
       "orders.yaml --at yesterday --report junit=checks.xml",
       run_verify,
       {"junit", "markdown", "github", "prometheus", "html"}},
      {"lint", "List every mistake in a suite, pattern or template, without touching data", "FILE...", output,
       "orders.yaml", run_lint},
      {"backfill", "Store the metrics of every past period, from one dataset", "SUITE",
       Flags{{"--time-column", "COLUMN", "The column that dates each row (default: the suite's)"},
             source,
             add_tag,
             only,
             dry_run,
             repo,
             zone} +
           range + reading,
       "orders.yaml --time-column created_at", run_backfill},
      {"backtest",
       "Show what each check would have said on each past night",
       "SUITE",
       Flags{add_tag, only, repo, zone} + range + output,
       "orders.yaml --from 90d",
       run_backtest,
       {"html"}},
      {"analyze", "Measure a dataset and print; stores nothing", "DATA",
       Flags{{"--metric", "METRIC", "What to measure", true},
             {"--by", "COLUMN", "One value for each of this column's", true},
             {"--at", "TIME", "The clock, for freshness"},
             explain,
             zone} +
           reading,
       "orders.csv --metric size --metric 'mean(amount)' --by country", run_analyze},
      {"record", "Store values that were measured elsewhere", "[FILE]",
       Flags{{"--metric", "METRIC", "The values' metric"},
             {"--value", "NUMBER", "One value, in place of a file"},
             {"--at", "TIME", "The time of values that have none (default for --value: now)"},
             add_tag,
             label,
             repo,
             suite,
             zone} +
           reading,
       "--metric queue.depth --value 17 --tag host=db1", run_record},
      {"history", "List stored points, or events", "",
       Flags{metric,
             tag,
             {"--last", "N", "Only the newest N of each series"},
             {"--events", "", "List alarm events instead"},
             repo,
             suite,
             zone} +
           range + output,
       "--metric size --tag dataset=orders --from 7d", run_history},
      {"detect", "Try a strategy or a rule on a series file or on stored history", "[FILE]",
       Flags{{"--strategy", "STRATEGY", "As a suite's anomaly"},
             {"--judge", "RULE", "As a suite's judge"},
             {"--window", "MAPPING", "As a suite's window"},
             {"--replay", "", "Judge each point by earlier ones only, as verify does"},
             metric,
             tag,
             repo,
             suite,
             zone} +
           range + reading,
       "sizes.csv --strategy auto --from 2026-03-01", run_detect},
      {"match", "Find a sequence of events in a file or in stored history", "PATTERN [EVENTS]",
       Flags{{"--time-column", "COLUMN", "The column that dates each event (default: the pattern's)"},
             {"--key", "COLUMN", "Match each of this column's values apart", true},
             {"--timeouts", "", "Also list the attempts that timed out"},
             metric,
             tag,
             repo,
             suite,
             zone} +
           range + reading,
       "login.yaml logins.csv --time-column time --key user", run_match},
      {"rollup", "Turn raw rows into statistics, period by period", "TEMPLATE...",
       Flags{{"--source", "DB", "A database or files, for the datasets that name none"},
             {"--dest", "DB", "A SQLite file, or a postgresql:// or mysql:// URL"},
             {"--every", "DURATION", "The length of a period, such as 5m or 1d"},
             {"--delay", "DURATION", "Wait this long after a period for its late rows"},
             {"--redo", "", "Replace the periods that are done"},
             {"--repo", "REPO", "Also record the numeric fields as metrics there"},
             add_tag,
             zone} +
           range + reading_flags(false) + output,
       "hosts.xml --source raw.db --dest stats.db --every 1h --from 2026-03-09", run_rollup},
      {"mark", "Mark an incident, a new normal, or a series that is gone", "exclude|baseline|retire|clear",
       Flags{metric,
             tag,
             {"--exact", "", "Leave out series that have further tags, such as segments"},
             {"--at", "TIME", "Which points (default: the newest)"},
             repo,
             suite,
             zone} +
           output,
       "exclude --suite orders.yaml --at 2026-03-09", run_mark},
      {"report",
       "Write stored history as one HTML page",
       "",
       Flags{{"--output", "FILE", "Write here, not to standard output"},
             metric,
             tag,
             {"--last", "N", "The newest N points of each series (default: 60, or all from --from)"},
             repo,
             suite,
             zone} +
           range + output,
       "--suite orders.yaml -o orders.html",
       run_report,
       {"html"}},
      {"repo copy", "Add all of one repository to another", "FROM TO", output, "deequ-metrics.json history.db",
       run_repo_copy},
      {"repo prune", "Remove old points", "[REPO]",
       Flags{{"--older-than", "TIME", "Remove what is before this time or age"},
             {"--keep-last", "N", "Keep the newest N of each series"},
             metric,
             tag,
             dry_run,
             repo,
             suite,
             zone} +
           output,
       "--older-than 400d --dry-run", run_repo_prune},
      {"repo check", "Read a whole repository and report damage", "[REPO]", Flags{repo, suite} + output, "history.db",
       run_repo_check},
      {"completion", "Print a shell's completions", "bash|zsh|fish", output, "bash", run_completion},
  };
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> k_commands = make_commands();
  return k_commands;
}

}  // namespace tidemark
