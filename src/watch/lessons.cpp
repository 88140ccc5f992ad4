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

std::optional<Timestamp> Lessons::own_baseline(const Topic& topic) const {
  std::optional<Timestamp> newest;
  const auto marks = marks_.find(topic);
  if (marks == marks_.end()) return newest;
  for (const WatchMark& mark : marks->second) {
    if (mark.effect == WatchMark::Effect::restarts) newest = std::max(newest, std::optional{mark.time});
  }
  return newest;
}

std::vector<const DatedNight*> Lessons::about(const Topic& topic) const { return about(topic, Timestamp::max()); }

std::vector<const DatedNight*> Lessons::superseded(const Topic& topic) const {
  return about(topic, own_baseline(topic).value_or(Timestamp::min()));
}

std::vector<const DatedNight*> Lessons::about(const Topic& topic, Timestamp end) const {
  Timestamp baseline = Timestamp::min();
  std::set<Timestamp> excluded;
  for (const std::optional<Topic>& scope : {std::optional<Topic>{}, std::optional{topic}}) {
    const auto marks = marks_.find(scope);
    if (marks == marks_.end()) continue;
    for (const WatchMark& mark : marks->second) {
      if (mark.effect == WatchMark::Effect::restarts && mark.time < end) baseline = std::max(baseline, mark.time);
      if (mark.effect == WatchMark::Effect::excludes) excluded.insert(mark.time);
    }
  }
  std::vector<const DatedNight*> found;
  found.reserve(nights_.size());
  // A baseline accepts its own night, and the rest of the fault that began there.
  bool is_accepted = baseline != Timestamp::min();
  for (const DatedNight& dated : nights_) {
    if (dated.when.time < baseline || dated.when.time >= end) continue;
    const bool is_at_fault = dated.night->faults.contains(topic);
    is_accepted = is_accepted && is_at_fault;
    if ((!is_at_fault || is_accepted) && !excluded.contains(dated.when.time)) found.push_back(&dated);
  }
  return found;
}

}  // namespace tidemark
