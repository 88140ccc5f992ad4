#include "logic/watch/lessons.hpp"
#include "logic/strategy/settling.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

namespace tidemark {

namespace {

std::size_t window_of(const Topic& topic) { return topic.key ? k_key_nights_remembered : k_nights_remembered; }
/// Where the window has fewer sound nights, it reaches further back.
std::size_t least_sound_nights(const Topic& topic) { return topic.key ? 14 : 28; }

/// The old level passes if it does by either.
void merge_break(std::map<Timestamp, Break>& breaks, const Break& at) {
  Break& known = breaks.try_emplace(at.time, at).first->second;
  known = {at.time, known.old_level_passes || at.old_level_passes, known.is_on_trial && at.is_on_trial,
           known.is_own || at.is_own};
}

/// What was said of one result goes for the parts that it stood for: its column's segments and keys, and the keys that
/// were too many to be listed.
bool stands_for(const Topic& marked, const Topic& topic, const Fault& fault) {
  if (marked.column != topic.column) return false;
  return marked.is_of_whole_table() || (marked.key && topic.key && !fault.is_listed);
}

}  // namespace

bool Recollection::wants_more() const {
  return nights_ < k_nights_remembered || std::ranges::any_of(nights_at_fault_, [&](const auto& fault) {
           return nights_ - fault.second < least_sound_nights(fault.first);
         });
}

Recollection::Need Recollection::take(const std::map<Topic, Fault>& faults) {
  Need need{nights_ < k_nights_remembered, nights_ < k_key_nights_remembered};
  for (const auto& [topic, at_fault] : nights_at_fault_) {
    if (nights_ - at_fault < least_sound_nights(topic) && !faults.contains(topic))
      need = {true, need.keys || topic.key};
  }
  for (const auto& [topic, fault] : faults) {
    if (nights_ < window_of(topic) || nights_at_fault_.contains(topic)) ++nights_at_fault_[topic];
  }
  ++nights_;
  return need;
}

Lessons::Lessons(std::vector<DatedNight> nights, const WatchedNight* previous, const WatchMarks& marks,
                 Timestamp tonight)
    : nights_{std::move(nights)}, previous_{previous}, marks_{&marks}, tonight_{tonight} {
  for (const Baseline& baseline : marks.of_all.baselines) {
    if (baseline.time <= tonight) turns_of_all_.push_back({{baseline.time}, baseline.through, true});
  }
  for (const auto& [topic, own] : marks.by_topic) add_baselines(topic, own);
  for (const DatedNight& dated : nights_) {
    if (dated.night->changes.empty() || is_excluded(dated, {})) continue;
    const bool is_recent = tonight - dated.when.time <= settling::k_old_level_passes;
    for (const Change& change : dated.night->changes)
      add(change.topic, {{change.since, is_recent}, dated.when.time, false});
  }
  const std::vector<const DatedNight*> sound = all_about({});
  for (const DatedNight& dated : nights_) {
    const auto fault = dated.night->faults.find({});
    has_wrong_rows_.push_back(fault != dated.night->faults.end() && fault->second.nature == Nature::defect &&
                              !std::ranges::binary_search(sound, &dated));
  }
}

void Lessons::add(const Topic& topic, const Turn& turn) {
  turns_.emplace(topic, turn);
  Break taken_along = turn.at;
  taken_along.is_own = false;
  if (topic.is_of_whole_table() && !turn.at.is_on_trial) merge_break(shared_, taken_along);
}

void Lessons::add_baselines(const Topic& topic, const Marks& marks) {
  for (const Baseline& baseline : marks.baselines) {
    if (baseline.time > tonight_) continue;
    const Turn turn{{baseline.time}, baseline.through, true};
    add(topic, turn);
    const auto night =
        std::ranges::find(nights_, baseline.time, [](const DatedNight& dated) { return dated.when.time; });
    if (night == nights_.end()) continue;
    for (const auto& [other, fault] : night->night->faults) {
      if (!marks_->by_topic.contains(other) && stands_for(topic, other, fault) && turns_.count(other) == 0)
        add(other, turn);
    }
  }
}

Lessons Lessons::supposing(const Trials& trials) const {
  Lessons supposed = *this;
  for (const auto& [topic, since] : trials)
    supposed.add(topic, {{.time = since, .is_on_trial = true}, tonight_, false});
  return supposed;
}

std::vector<const Lessons::Turn*> Lessons::turns_of(const Topic& topic) const {
  std::vector<const Turn*> found;
  for (const Turn& turn : turns_of_all_) found.push_back(&turn);
  for (auto [own, end] = turns_.equal_range(topic); own != end; ++own) found.push_back(&own->second);
  return found;
}

std::vector<Break> Lessons::breaks(const Topic& topic) const {
  std::map<Timestamp, Break> by_time = shared_;
  for (const Turn* turn : turns_of(topic)) {
    // A trial goes through to tonight, whatever else has changed since.
    if (turn->at.is_on_trial) by_time.erase(by_time.lower_bound(turn->at.time), by_time.end());
    merge_break(by_time, turn->at);
  }
  std::vector<Break> found;
  found.reserve(by_time.size());
  for (const auto& [time, at] : by_time) found.push_back(at);
  return found;
}

bool Lessons::is_excluded(const DatedNight& night, const Topic& topic) const {
  const auto own = marks_->by_topic.find(topic);
  return night.when.is_holiday || marks_->of_all.excludes(night.when.time) ||
         (own != marks_->by_topic.end() && own->second.excludes(night.when.time));
}

bool Lessons::is_accepted_on(Timestamp night, const Topic& topic) const {
  const auto begins_then = [&](const Turn* turn) { return turn->takes_defects && turn->at.time == night; };
  return std::ranges::any_of(turns_of(topic), begins_then) ||
         std::ranges::any_of(turns_of({.column = topic.column}), begins_then);
}

bool Lessons::was_ever_accepted(const Topic& topic) const {
  return std::ranges::any_of(turns_of(topic), &Turn::takes_defects);
}

std::vector<const DatedNight*> Lessons::all_about(const Topic& topic) const {
  const std::vector<const Turn*> turns = turns_of(topic);
  std::vector<const DatedNight*> found;
  found.reserve(nights_.size());
  Timestamp last_sound = Timestamp::min();
  for (const DatedNight& dated : nights_) {
    const Timestamp time = dated.when.time;
    const auto fault = dated.night->faults.find(topic);
    const auto takes_it_in = [&](const Turn* turn) {
      if (time < turn->at.time || time > turn->through) return false;
      // A baseline accepts the fault that began there, and none that came after a sound night.
      return turn->takes_defects ? last_sound < turn->at.time : fault->second.nature == Nature::shift;
    };
    const bool is_sound = fault == dated.night->faults.end();
    const auto place = static_cast<std::size_t>(&dated - nights_.data());
    if (is_excluded(dated, topic) || (!topic.column.empty() && has_wrong_rows_[place])) continue;
    if (ripening_.has_other_cells(dated.night->profile, topic.column)) continue;
    if (is_sound || std::ranges::any_of(turns, takes_it_in)) found.push_back(&dated);
    if (is_sound && dated.night->profile.table.rows > 0) last_sound = time;
  }
  return found;
}

bool Lessons::is_within(const DatedNight& night, std::size_t last) const {
  return static_cast<std::size_t>(&night - nights_.data()) + last >= nights_.size();
}

std::vector<const DatedNight*> Lessons::about(const Topic& topic) const {
  std::vector<const DatedNight*> found = all_about(topic);
  if (!topic.column.empty())
    std::erase_if(found, [&](const DatedNight* dated) { return ripening_.has_other_rows(dated->night->profile); });
  const auto spare = found.end() - static_cast<std::ptrdiff_t>(std::min(found.size(), least_sound_nights(topic)));
  found.erase(found.begin(), std::find_if(found.begin(), spare, [&](const DatedNight* night) {
                return is_within(*night, window_of(topic));
              }));
  return found;
}

}  // namespace tidemark
