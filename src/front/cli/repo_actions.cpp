// The commands that look after a repository.

#include "base/address.hpp"
#include "front/app/upkeep.hpp"
#include "front/cli/action.hpp"
#include "front/report/summaries.hpp"

namespace tidemark {
namespace {

void take_repository_operand(const Invocation& invocation, RepositoryOptions& options) {
  if (invocation.operands.empty()) return;
  if (!options.repository.empty()) throw UsageError{{"--repo"}, "the repository is named twice", "keep one"};
  options.repository = invocation.operand(0);
}

class CopyAction final : public Action {
 public:
  Flags flags() override { return {}; }
  Reply run(const Invocation& invocation) override {
    return {counts_output("copied", copy_repository(invocation.operand(0), invocation.operand(1)))};
  }
};

class PruneAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--older-than", "TIME", "Remove what is before this time or age", options_.older_than),
                 flag("--keep-last", "Keep the newest N of each series", options_.keep_last),
                 metrics_flag(options_.metrics), wanted_tags_flag(options_.where.tags),
                 dry_run_flag(options_.dry_run)} +
           repository_flags(options_.where);
  }

  Reply run(const Invocation& invocation) override {
    take_repository_operand(invocation, options_.where);
    return {counts_output(options_.dry_run ? "would remove" : "removed", prune_repository(options_, invocation.now))};
  }

 private:
  PruneOptions options_;
};

class CheckAction final : public Action {
 public:
  Flags flags() override { return {repo_flag(options_.repository), suite_flag(options_.suite)}; }

  Reply run(const Invocation& invocation) override {
    take_repository_operand(invocation, options_);
    const auto [location, counts] = check_repository(options_, invocation.now);
    return {counts_output(without_secrets(location) + " is sound, with", counts)};
  }

 private:
  RepositoryOptions options_;
};

}  // namespace

ActionPtr repo_copy_action() { return std::make_unique<CopyAction>(); }
ActionPtr repo_prune_action() { return std::make_unique<PruneAction>(); }
ActionPtr repo_check_action() { return std::make_unique<CheckAction>(); }

}  // namespace tidemark
