// The commands that look after a repository.

#include <fmt/core.h>

#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "core/files.hpp"
#include "repository/maintenance.hpp"

namespace tidemark {
namespace {

Reply counts_reply(const std::string& lead, const Counts& counts) {
  return {summary_output(
      Node::Map{{"series", counts.series},
                {"points", counts.points},
                {"verdicts", counts.verdicts},
                {"records", counts.records}},
      fmt::format("{} {} of {}, {} and {}", lead, counted(counts.points, "point"), counted(counts.series, "series"),
                  counted(counts.verdicts, "verdict"), counted(counts.records, "other record")))};
}

std::string repository_of(const Arguments& arguments, const Context& context) {
  if (arguments.operands.empty()) return context.repository;
  if (arguments.has("--repo")) throw UsageError{{"--repo"}, "the repository is named twice", "keep one"};
  return arguments.operands[0];
}

}  // namespace

Reply run_repo_copy(const Arguments& arguments) {
  const std::string& from = arguments.operands[0];
  const std::string& to = arguments.operands[1];
  if (canonical_path(from) == canonical_path(to)) throw UsageError{{}, "FROM and TO are the same repository"};
  const auto source = open_store(from, Access::read);
  (void)check_store(*source, from);  // First, so that a damaged one leaves no empty copy behind.
  return counts_reply("copied", copy_store(*source, *open_store(to, Access::write)));
}

Reply run_repo_prune(const Arguments& arguments) {
  const Context context{arguments};
  PruneRule rule{.keep_last = count_flag(arguments, "--keep-last"),
                 .metrics = metric_flags(arguments),
                 .tags = context.tags,
                 .suite = context.suite_name,
                 .dry_run = arguments.has("--dry-run")};
  if (const std::string age = arguments.one("--older-than");
      age.ends_with('m') && parse_number(age.substr(0, age.size() - 1)))
    throw UsageError{{"--older-than"},
                     age + " is in minutes, which would leave next to nothing",
                     "for months write " + age + "o; for minutes, use seconds or hours"};
  if (const auto time = time_flag(arguments, "--older-than", context.zone)) rule.older_than = time->from;
  if (!rule.older_than && !rule.keep_last)
    throw UsageError{{}, "repo prune needs --older-than, --keep-last or both", "try it with --dry-run first"};
  return counts_reply(rule.dry_run ? "would remove" : "removed",
                      prune_store(*open_store(repository_of(arguments, context), Access::read), rule));
}

Reply run_repo_check(const Arguments& arguments) {
  const std::string location = repository_of(arguments, Context{arguments});
  return counts_reply(without_secrets(location) + " is sound, with",
                      check_store(*open_store(location, Access::read), location));
}

}  // namespace tidemark
