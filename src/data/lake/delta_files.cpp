#include "data/lake/delta_files.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "tidemark/error.hpp"

namespace tidemark {
namespace {

struct DeltaListing {
  std::map<std::int64_t, std::string> commits;
  std::map<std::int64_t, Names> checkpoints;  // Only those that are complete.
};

DeltaListing sort_log(const Names& names) {
  static const RE2 k_commit{R"((\d{20})\.json)"};
  static const RE2 k_whole{R"((\d{20})\.checkpoint\.(?:parquet|[-0-9a-fA-F]{36}\.(?:parquet|json)))"};
  static const RE2 k_part{R"((\d{20})\.checkpoint\.\d{10}\.(\d{10})\.parquet)"};
  DeltaListing listing;
  std::map<std::pair<std::int64_t, std::size_t>, Names> parts;
  for (const std::string& name : names) {
    std::int64_t version = 0;
    std::size_t count = 0;
    if (RE2::FullMatch(name, k_commit, &version)) {
      listing.commits[version] = name;
    } else if (RE2::FullMatch(name, k_whole, &version)) {
      listing.checkpoints[version] = {name};
    } else if (RE2::FullMatch(name, k_part, &version, &count)) {
      Names& found = parts[{version, count}];
      found.push_back(name);
      if (found.size() == count) listing.checkpoints[version] = found;
    }
  }
  return listing;
}

}  // namespace

DeltaFiles files_of_version(const Names& names, std::optional<std::int64_t> version, const std::string& table) {
  const DeltaListing listing = sort_log(names);
  const std::int64_t newest = std::max(listing.commits.empty() ? -1 : listing.commits.rbegin()->first,
                                       listing.checkpoints.empty() ? -1 : listing.checkpoints.rbegin()->first);
  if (newest < 0) throw Error{{table}, "the Delta table's log is empty", "check the job that writes it"};
  const std::int64_t wanted = version.value_or(newest);
  if (wanted > newest)
    throw Error{{table}, fmt::format("the table has no version {}", wanted), fmt::format("its newest is {}", newest)};
  DeltaFiles files;
  std::int64_t reached = -1;
  if (const auto later = listing.checkpoints.upper_bound(wanted); later != listing.checkpoints.begin())
    std::tie(reached, files.checkpoint) = *std::prev(later);
  while (reached < wanted) {
    const auto commit = listing.commits.find(++reached);
    if (commit == listing.commits.end())
      throw Error{
          {table},
          fmt::format("the Delta table's log lacks version {}, without which version {} is not known", reached, wanted),
          version ? "old versions are cleaned up in time; pick a newer one" : "copy the whole of _delta_log"};
    files.commits.push_back(commit->second);
  }
  return files;
}

}  // namespace tidemark
