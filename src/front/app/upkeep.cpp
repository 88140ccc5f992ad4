#include "front/app/upkeep.hpp"

#include <sys/stat.h>

#include "base/files.hpp"
#include "history/open/open_store.hpp"
#include "history/store/retrying.hpp"

namespace tidemark {

namespace {

/// While it lasts, new files give others no right that this one denies them.
class AsPrivateAs {
 public:
  explicit AsPrivateAs(const Address& file) : before_{::umask(S_IRWXG | S_IRWXO)} {
    struct stat status {};
    const bool is_file = file.is(Address::Kind::path) && ::stat(file.text().c_str(), &status) == 0;
    ::umask(before_ | (is_file ? ~status.st_mode & (S_IRWXG | S_IRWXO) : 0));
  }
  AsPrivateAs(const AsPrivateAs&) = delete;
  AsPrivateAs& operator=(const AsPrivateAs&) = delete;
  ~AsPrivateAs() { ::umask(before_); }

 private:
  mode_t before_;
};

}  // namespace

Counts copy_repository(const std::string& from, const std::string& to) {
  if (canonical_path(from) == canonical_path(to)) throw UsageError{{}, "FROM and TO are the same repository"};
  const auto source = open_store(Address{from}, Access::read);
  (void)check_store(*source, from);  // First, so that a damaged one leaves no empty copy behind.
  const AsPrivateAs original{Address{from}};
  Counts counts;
  until_committed([&] { counts = copy_store(*source, *open_store(Address{to}, Access::write)); });
  return counts;
}

Counts prune_repository(const PruneOptions& options, Timestamp now) {
  const Context context{options.where, now};
  PruneRule rule{.keep_last = options.keep_last,
                 .metrics = parse_metrics(options.metrics),
                 .tags = context.tags,
                 .suite = context.suite_name,
                 .dry_run = options.dry_run};
  const std::string& age = options.older_than;
  if (age.ends_with('m') && parse_number(age.substr(0, age.size() - 1)))
    throw UsageError{{"--older-than"},
                     age + " is in minutes, which would leave next to nothing",
                     "for months write " + age + "o; for minutes, use seconds or hours"};
  if (const auto time = context.time(age, "--older-than")) rule.older_than = time->from;
  if (!rule.older_than && !rule.keep_last)
    throw UsageError{{}, "repo prune needs --older-than, --keep-last or both", "try it with --dry-run first"};
  Counts counts;
  until_committed([&] { counts = prune_store(*open_store(context.repository, Access::read), rule); });
  return counts;
}

CheckedRepository check_repository(const RepositoryOptions& options, Timestamp now) {
  const Address address = Context{options, now}.repository;
  return {address.shown(), check_store(*open_store(address, Access::read), address.shown())};
}

}  // namespace tidemark
