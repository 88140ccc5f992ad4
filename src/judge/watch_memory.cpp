#include "judge/watch_memory.hpp"

#include <optional>

#include "judge/watch_series.hpp"
#include "repository/profiles.hpp"

namespace tidemark {

WatchMemory::WatchMemory(const Ledger& ledger, const Suite& suite, const Watch& watch)
    : ledger_{ledger},
      suite_{suite},
      watch_{watch},
      schedule_{suite.zone, suite.every},
      marks_{watch_marks(ledger, suite, watch)} {}

std::optional<SeriesId> WatchMemory::series() const { return ledger_.rows().series_id(watch_.metric, suite_.tags); }

std::vector<Timestamp> WatchMemory::stored_times(TimeRange range, std::size_t last) const {
  std::vector<Timestamp> times;
  if (const std::optional<SeriesId> id = series()) {
    for (const StoredPoint& point : ledger_.rows().points(*id, range, last)) times.push_back(point.time);
  }
  return times;
}

std::optional<WatchedNight> WatchMemory::read_night(Timestamp time) const {
  std::optional<StoredNight> stored = ledger_.latest<StoredNight>(series(), StoredNight::k_name, {time, time});
  return stored ? std::optional{std::move(stored->night)} : std::nullopt;
}

std::optional<KeyProfile> WatchMemory::read_keys(Timestamp time) const {
  if (watch_.rule.key.empty()) return std::nullopt;
  std::optional<StoredKeys> stored = ledger_.latest<StoredKeys>(series(), StoredKeys::k_name, {time, time});
  const bool is_of_this_key = stored && stored->keys.key == watch_.rule.key;
  return is_of_this_key ? std::optional{std::move(stored->keys)} : std::nullopt;
}

std::optional<WatchedNight> WatchMemory::stored_night(Timestamp time) const {
  std::optional<WatchedNight> night = read_night(time);
  if (night) night->profile.keys = read_keys(time);
  return night;
}

WatchVerdict WatchMemory::judge(WatchedNight& night) {
  const std::vector<Timestamp> stored = stored_times(before(night.time), schedule_.periods_remembered());
  const std::vector<Timestamp> wanted = schedule_.nights_to_recall(stored, night.time);
  nights_.erase(nights_.begin(), stored.empty() ? nights_.end() : nights_.lower_bound(stored.front()));
  std::vector<const WatchedNight*> earlier;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!nights_.contains(wanted[i])) {
      std::optional<WatchedNight> read = read_night(wanted[i]);
      if (!read) continue;
      nights_.emplace(wanted[i], std::move(*read));
    }
    WatchedNight& then = nights_.at(wanted[i]);
    if (wanted.size() - i > k_key_nights_remembered + 1) {
      then.profile.keys.reset();
    } else if (!then.profile.keys) {
      then.profile.keys = read_keys(wanted[i]);
    }
    earlier.push_back(&then);
  }
  WatchVerdict verdict = judge_night(watch_.rule, schedule_, night, earlier, marks_);
  night.faults = verdict.faults;
  return verdict;
}

void WatchMemory::remember(WatchedNight night) { nights_[night.time] = std::move(night); }

}  // namespace tidemark
