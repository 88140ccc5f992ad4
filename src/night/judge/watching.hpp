#pragma once

#include "night/judge/checking.hpp"
#include "night/judge/watch_memory.hpp"

namespace tidemark {

/// Points of one signal's series.
struct SignalPoints {
  Metric metric{};
  SeriesPoints series{};
};

/// What a watch has for the repository after one night.
struct WatchChanges {
  const Watch* watch = nullptr;
  WatchedNight night{};
  /// Its own, its main signals', and those of each signal that is out.
  std::vector<SignalPoints> points{};
};

struct WatchOutcome {
  CheckOutcome outcome{};  ///< A timeline for each signal that is out, or else one for the whole watch.
  WatchChanges changes{};
};

/// Judges the night of the context's run.
[[nodiscard]] WatchOutcome judge_watch(const CheckContext& context, WatchMemory& memory, Profile profile);

/// One timeline, with a finding for each stored night in `range`, as the watch's present keys and marks would judge it.
[[nodiscard]] CheckOutcome replay_watch(const CheckContext& context, TimeRange range);

}  // namespace tidemark
