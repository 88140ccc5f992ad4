#pragma once

#include <optional>

#include "history/store/store.hpp"

namespace tidemark {

struct Counts {
  std::size_t series = 0;
  std::size_t points = 0;
  std::size_t verdicts = 0;
  std::size_t records = 0;
};

/// Adds everything in `from` to `to`, in one transaction. What `to` has under the same key is replaced.
/// Where `to` is an earlier copy of `from`, what has been taken back since goes there too, and what was pruned stays.
Counts copy_store(Store& from, Store& to);

/// With both limits, a point goes only if neither keeps it.
struct PruneRule {
  std::optional<Timestamp> older_than{};
  std::optional<std::size_t> keep_last{};
  std::vector<Metric> metrics{};  ///< Empty for all.
  Tags tags{};
  std::string suite{};  ///< If not empty, the series that other suites measure are spared.
  bool dry_run = false;
};

/// Removes old points with their verdicts. Marks, open alarms, the nights of a watch that is at fault, undelivered
/// notifications, and what a check needs to go on from where it stopped all stay. Returns what went, or would go.
Counts prune_store(Store& store, const PruneRule& rule);

/// Reads all that the store holds, and returns how much that is. Throws Error if any of it is damaged.
Counts check_store(Store& store, const std::string& location);

}  // namespace tidemark
