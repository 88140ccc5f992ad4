#include "logic/watch/lessons.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

namespace tidemark {

namespace {

std::size_t window_of(const Topic& topic) { return topic.key ? k_key_nights_remembered : k_nights_remembered; }
/// Where the window has fewer sound nights, it reaches further back.
std::size_t least_sound_nights(const Topic& topic) { return topic.key ? 14 : 28; }

}  // namespace

bool Recollection::wants_more() const {
  return nights_ < k_nights_remembered || std::ranges::any_of(nights_at_fault_, [&](const auto& fault) {
           return nights_ - fault.second < least_sound_nights(fault.first);
         });
}

Recollection::Need Recollection::take(const std::set<Topic>& faults) {
  Need need{nights_ < k_nights_remembered, nights_ < k_key_nights_remembered};
  for (const auto& [topic, at_fault] : nights_at_fault_) {
    if (nights_ - at_fault < least_sound_nights(topic) && !faults.contains(topic))
      need = {true, need.keys || topic.key};
  }
  for (const Topic& topic : faults) {
    if (nights_ < window_of(topic) || nights_at_fault_.contains(topic)) ++nights_at_fault_[topic];
  }
  ++nights_;
  return need;
}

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

std::vector<const DatedNight*> Lessons::all_about(const Topic& topic) const { return about(topic, Timestamp::max()); }

bool Lessons::is_within(const DatedNight& night, std::size_t last) const {
  return static_cast<std::size_t>(&night - nights_.data()) + last >= nights_.size();
}

std::vector<const DatedNight*> Lessons::about(const Topic& topic) const {
  std::vector<const DatedNight*> found = all_about(topic);
  const auto spare = found.end() - static_cast<std::ptrdiff_t>(std::min(found.size(), least_sound_nights(topic)));
  found.erase(found.begin(), std::find_if(found.begin(), spare, [&](const DatedNight* night) {
                return is_within(*night, window_of(topic));
              }));
  return found;
}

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
