#include "watch/lessons.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

namespace tidemark {

Lessons::Lessons(std::vector<DatedNight> nights, const WatchedNight* previous, std::span<const WatchMark> marks,
                 Timestamp tonight)
    : nights_{std::move(nights)}, previous_{previous} {
  for (const WatchMark& mark : marks) {
    if (mark.time <= tonight) marks_[mark.topic].push_back(mark);
  }
}

std::vector<const DatedNight*> Lessons::about(const Topic& topic) const {
  Timestamp baseline = Timestamp::min();
  std::set<Timestamp> excluded;
  for (const std::optional<Topic>& scope : {std::optional<Topic>{}, std::optional{topic}}) {
    const auto marks = marks_.find(scope);
    if (marks == marks_.end()) continue;
    for (const WatchMark& mark : marks->second) {
      if (mark.effect == WatchMark::Effect::restarts) baseline = std::max(baseline, mark.time);
      if (mark.effect == WatchMark::Effect::excludes) excluded.insert(mark.time);
    }
  }
  std::vector<const DatedNight*> found;
  found.reserve(nights_.size());
  // A baseline accepts its own night, and the rest of the fault that began there.
  bool is_accepted = baseline != Timestamp::min();
  for (const DatedNight& dated : nights_) {
    if (dated.when.time < baseline) continue;
    const bool is_at_fault = dated.night->faults.contains(topic);
    is_accepted = is_accepted && is_at_fault;
    if ((!is_at_fault || is_accepted) && !excluded.contains(dated.when.time)) found.push_back(&dated);
  }
  return found;
}

}  // namespace tidemark
