#include "night/judge/watch_memory.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "history/ledger/profiles.hpp"
#include "logic/watch/renames.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {

WatchMemory::WatchMemory(const Ledger& ledger, const Suite& suite, const Check& check)
    : ledger_{ledger},
      suite_{suite},
      watch_{*check.watch()},
      schedule_{suite.schedule()},
      marks_{watch_marks(ledger, suite, check)} {}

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
  return stored ? std::optional{std::move(*stored).opened(suite_.pseudonyms)} : std::nullopt;
}

std::optional<KeyProfile> WatchMemory::read_keys(Timestamp time) const {
  if (watch_.rule.key.empty()) return std::nullopt;
  std::optional<StoredKeys> stored = ledger_.latest<StoredKeys>(series(), StoredKeys::k_name, {time, time});
  const bool is_of_this_key = stored && stored->keys.key == watch_.rule.key;
  return is_of_this_key ? std::optional{std::move(*stored).opened(suite_.pseudonyms.key())} : std::nullopt;
}

std::optional<WatchedNight> WatchMemory::stored_night(Timestamp time) const {
  std::optional<WatchedNight> night = read_night(time);
  if (night) night->profile.keys = read_keys(time);
  return night;
}

WatchedNight* WatchMemory::recall(Timestamp time) {
  if (const auto known = nights_.find(time); known != nights_.end()) return &known->second;
  std::optional<WatchedNight> read = read_night(time);
  return read ? &nights_.emplace(time, std::move(*read)).first->second : nullptr;
}

std::vector<const WatchedNight*> WatchMemory::recall_before(Timestamp tonight) {
  std::vector<WatchedNight*> earlier;
  Recollection recollection;
  std::vector<Timestamp> times;  // Those that are yet to be looked at.
  Timestamp reached = tonight;
  while (recollection.wants_more()) {
    if (times.empty()) times = stored_times(before(reached), schedule_.periods_remembered());
    if (times.empty()) break;
    const bool is_previous = std::exchange(reached, times.back()) == tonight;
    times.pop_back();
    const bool is_comparable = schedule_.is_comparable(reached, tonight);
    WatchedNight* then = is_previous || is_comparable ? recall(reached) : nullptr;
    if (then == nullptr) continue;
    const Recollection::Need need = is_comparable ? recollection.take(then->faults) : Recollection::Need{true};
    if (!need.keys) then->profile.keys.reset();
    if (need.keys && !then->profile.keys) then->profile.keys = read_keys(reached);
    if (need.profile) earlier.push_back(then);
  }
  nights_.erase(nights_.begin(), nights_.lower_bound(reached));
  std::ranges::reverse(earlier);
  follow_renames(earlier, marks_);
  return {earlier.begin(), earlier.end()};
}

WatchVerdict WatchMemory::judge(WatchedNight& night) {
  const std::vector<const WatchedNight*> earlier = recall_before(night.time);
  WatchVerdict verdict = judge_night({watch_.rule, schedule_, earlier, marks_}, night);
  night.faults = verdict.faults;
  night.changes = verdict.changes;
  std::erase_if(night.profile.table.rules,
                [&](const RuleTally& tally) { return std::ranges::count(verdict.retired_rules, tally.id) > 0; });
  return verdict;
}

bool WatchMemory::expects_no_file(Timestamp time) {
  const std::vector<const WatchedNight*> earlier = recall_before(time);
  const Lessons lessons = Hindsight{watch_.rule, schedule_, earlier, marks_}.lessons_for(time);
  return TableHabits::learn(lessons).weekdays_without_file.contains(schedule_.when(time).weekday);
}

Learnt WatchMemory::learnt() {
  const std::vector<Timestamp> newest = stored_times({}, 1);
  const Timestamp next =
      newest.empty() ? Timestamp{} : suite_.zone.add(newest[0], suite_.every.value_or(Duration{.days = 1}));
  const std::vector<const WatchedNight*> earlier = recall_before(next);
  return what_was_learnt({watch_.rule, schedule_, earlier, marks_}, next);
}

void WatchMemory::remember(WatchedNight night) { nights_[night.time] = std::move(night); }

}  // namespace tidemark
