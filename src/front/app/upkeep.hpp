#pragma once

#include <optional>

#include "front/app/context.hpp"
#include "history/ledger/maintenance.hpp"

namespace tidemark {

// The commands that look after a repository.

[[nodiscard]] Counts copy_repository(const std::string& from, const std::string& to);

struct PruneOptions {
  std::string older_than{};
  std::optional<std::size_t> keep_last{};
  Names metrics{};
  bool dry_run = false;
  RepositoryOptions where{};
};
[[nodiscard]] Counts prune_repository(const PruneOptions& options, Timestamp now);

struct CheckedRepository {
  std::string location;
  Counts counts;
};
[[nodiscard]] CheckedRepository check_repository(const RepositoryOptions& options, Timestamp now);

}  // namespace tidemark
