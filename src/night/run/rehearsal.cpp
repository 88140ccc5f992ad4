#include "night/run/rehearsal.hpp"

#include <algorithm>

#include "history/store/memory_store.hpp"
#include "night/judge/watching.hpp"
#include "night/run/watch_commit.hpp"

namespace tidemark {

Rehearsal rehearse(const WatchRule& rule, const Schedule& schedule, std::span<const WatchedNight> nights) {
  Suite suite{.file = "draft", .name = "draft", .zone = schedule.zone, .every = schedule.every};
  suite.checks.push_back({.condition = {Watch{{}, Metric::named("watch"), rule}}, .examples = 1});
  MemoryStore store;
  const Transaction never_committed{store, Access::write};
  Ledger ledger{store};
  std::vector<Timestamp> times;
  std::ranges::transform(nights, std::back_inserter(times), &WatchedNight::time);

  Rehearsal rehearsal{.nights = nights.size(), .newest = schedule.zone.brief(nights.back().time)};
  const auto profile_at = [&](Timestamp time, WatchMemory& /*memory*/) {
    return std::ranges::find(nights, time, &WatchedNight::time)->profile;
  };
  std::map<Topic, LastingFault> lasting;
  judge_nights({ledger, suite, suite.checks[0], {}}, times, profile_at, [&](const WatchOutcome& judged) {
    const WatchedNight& night = judged.changes.night;
    save_watched_night(judged.changes, suite, ledger);
    const std::string& message = judged.summary.message.text();
    if (judged.summary.status == Status::fail)
      rehearsal.red.push_back(schedule.zone.brief(night.time) + ": " + message);
    if (judged.outcome.is_idle) return;
    std::erase_if(lasting, [&](const auto& entry) { return !night.faults.contains(entry.first); });
    for (const auto& [topic, fault] : night.faults)
      ++lasting.try_emplace(topic, LastingFault{night.time, judged.summary.message.kept()}).first->second.nights;
  });
  for (auto& [topic, fault] : lasting) rehearsal.lasting.push_back(std::move(fault));
  return rehearsal;
}

}  // namespace tidemark
