#pragma once

#include <optional>

#include "config/draft/feed.hpp"
#include "config/draft/suite_draft.hpp"

namespace tidemark {

struct DraftOptions {
  std::string source_path;   ///< As the suite should name it.
  Node reading{};            ///< The reading options that were needed, by their keys.
  std::string suite_path{};  ///< Empty if it has none yet.
  std::string time_column{};
  Timestamp now{};
};

/// One that is still there on the newest night.
struct LastingFault {
  Timestamp since{};
  std::string message{};  ///< Of its first night.
  std::size_t nights = 0;
};

/// How a draft would have fared on the nights that it was drafted from.
struct Rehearsal {
  std::size_t nights = 0;
  Names red{};  ///< Each night's time, and the worst that was found in it.
  std::string newest{};
  std::vector<LastingFault> lasting{};
};

using Rehearse = std::function<Rehearsal(const WatchRule&, const Schedule&, std::span<const WatchedNight>)>;

struct DataDraft {
  SuiteDraft suite{};
  std::optional<Rehearsal> rehearsal{};  ///< Nothing for data without periods.
};

/// A short, commented suite that watches the feed. Throws Error.
[[nodiscard]] DataDraft draft_suite(Feed& feed, const DraftOptions& options, const Rehearse& rehearse);

}  // namespace tidemark
