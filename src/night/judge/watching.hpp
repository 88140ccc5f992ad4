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
  Finding summary{};  ///< Of the whole watch.
};

/// Gives a night's profile, or nothing to pass the night over.
using ProfileSource = std::function<std::optional<Profile>(Timestamp time, WatchMemory& memory)>;

/// The one way in which a watch judges: one night after another, oldest first, each by those before it. `each` must
/// store a night that the repository lacks, unless it is the last.
void judge_nights(const CheckContext& context, std::span<const Timestamp> times, const ProfileSource& profile_at,
                  const std::function<void(WatchOutcome&)>& each);

/// One timeline, with a finding for each stored night in `range`, as the watch's present keys and marks would judge it.
[[nodiscard]] CheckOutcome replay_watch(const CheckContext& context, TimeRange range);

}  // namespace tidemark
