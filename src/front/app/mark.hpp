#pragma once

#include <optional>

#include "front/app/context.hpp"
#include "history/ledger/marks.hpp"

namespace tidemark {

struct MarkOptions {
  std::optional<MarkKind> mark{};  ///< Nothing clears marks.
  RepositoryOptions where{};
  Names metrics{};
  bool exact = false;
  std::string at{};
  std::string note{};
  std::string by{};
};

struct MarkResult {
  std::vector<Marked> marks;
  Zone zone;
};

/// Throws Error if nothing matches.
[[nodiscard]] MarkResult mark_points(const MarkOptions& options, Timestamp now);

}  // namespace tidemark
