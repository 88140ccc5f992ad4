#include "front/cli/commands.hpp"

namespace tidemark {

const std::vector<Command>& commands() {
  constexpr const char* k_set_up = "Set up";
  constexpr const char* k_nightly = "Run each night";
  constexpr const char* k_after_failure = "After a red night";
  constexpr const char* k_data = "Look at data";
  constexpr const char* k_history = "Look at history";
  constexpr const char* k_upkeep = "Keep house";
  static const std::vector<Command> k_commands{
      {k_set_up, "init", "Learn from a dataset or a folder of dated files, and write a suite", "[DATA]",
       "nights -o orders.yaml", init_action},
      {k_set_up, "lint", "List every mistake in a suite, pattern or template, without touching data", "FILE...",
       "orders.yaml", lint_action},
      {k_set_up, "backfill", "Store the metrics of every past period, from one dataset", "SUITE",
       "orders.yaml --time-column created_at", backfill_action},
      {k_set_up, "backtest", "Show what each check would have said on each past night", "SUITE",
       "orders.yaml --from 90d", backtest_action, Content::page},
      {k_nightly, "verify", "Measure, judge against history, and save", "SUITE...",
       "orders.yaml --at yesterday --report junit=checks.xml", verify_action, Content::checks},
      {k_nightly, "record", "Store values that were measured elsewhere", "[FILE]",
       "--metric queue.depth --value 17 --tag host=db1", record_action},
      {k_nightly, "rollup", "Turn raw rows into statistics, period by period", "TEMPLATE...",
       "hosts.xml --source raw.db --dest stats.db --every 1h --from 2026-03-09", rollup_action},
      {k_after_failure, "incidents", "List what is failing, since when, and whose it is", "", "--suite orders.yaml",
       incidents_action, Content::incidents},
      {k_after_failure, "ack", "Let a known incident stop no job and send nothing, for a while", "ID",
       "k3fa29 --suite orders.yaml --until 2026-04-07 --note OPS-412", ack_action},
      {k_after_failure, "accept", "Make an incident the new normal", "[ID...]",
       "k3fa29 --suite orders.yaml --note 'now in cents'", accept_action},
      {k_after_failure, "mark", "Mark a bad night, a new normal, or a series that is gone",
       "exclude|baseline|retire|clear", "exclude --suite orders.yaml --at 2026-03-09", mark_action},
      {k_data, "profile", "Describe each column of a dataset", "DATA", "orders.csv --report html=orders.html",
       profile_action, Content::page},
      {k_data, "analyze", "Measure a dataset and print; stores nothing", "DATA",
       "orders.csv --metric size --metric 'mean(amount)' --by country", analyze_action},
      {k_data, "compare", "Show how the rows of two datasets differ", "A B",
       "export.parquet postgresql://reader@db/shop --table orders --key id", compare_action},
      {k_data, "match", "Find a sequence of events in a file or in stored history", "PATTERN [EVENTS]",
       "login.yaml logins.csv --time-column time --key user", match_action},
      {k_history, "explain", "Say what each watch has learnt", "", "--suite orders.yaml", explain_action},
      {k_history, "history", "List stored points, or events", "", "--metric size --tag dataset=orders --from 7d",
       history_action},
      {k_history, "report", "Write stored history as one HTML page", "", "--suite orders.yaml -o orders.html",
       report_action, Content::page},
      {k_history, "detect", "Try a strategy or a rule on a series file or on stored history", "[FILE]",
       "sizes.csv --strategy auto --from 2026-03-01", detect_action},
      {k_upkeep, "repo copy", "Add all of one repository to another", "FROM TO", "deequ-metrics.json history.db",
       repo_copy_action},
      {k_upkeep, "repo prune", "Remove old points", "[REPO]", "--older-than 400d --dry-run", repo_prune_action},
      {k_upkeep, "repo check", "Read a whole repository and report damage", "[REPO]", "history.db", repo_check_action},
      {k_upkeep, "completion", "Print a shell's completions", "bash|zsh|fish", "bash", completion_action},
  };
  return k_commands;
}

Flags all_flags(Action& action, OutputOptions& output) {
  return action.flags() +
         under_topic("Output", {flag("--format", "FORMAT", "What standard output has (default: text)", output.format),
                                flag("--report", "FORMAT=FILE", "Also write a file", output.reports)});
}

std::vector<FlagInfo> Command::flags() const {
  OutputOptions unused;
  std::vector<FlagInfo> infos;
  for (Flag& each : all_flags(*make_action(), unused)) infos.push_back(std::move(each.info));
  return infos;
}

void refuse_reports_on_sql(const OutputOptions& output) {
  const bool is_plain = output.format.empty() || is_one_of(output.format, formats_for(Content::document));
  if (!output.reports.empty() || (!is_plain && is_one_of(output.format, formats_for(Content::checks))))
    throw UsageError{{"--explain"},
                     "it runs no checks, so it has no report on them",
                     "leave --report out, and --format too unless it is text, json or csv"};
}

std::string choice_of(const std::string& text, const std::string& name, const Names& words) {
  const Node node{text};
  return Setting{node, "", name}.choice(words);
}

}  // namespace tidemark
