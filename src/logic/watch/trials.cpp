#include "logic/watch/trials.hpp"

#include <algorithm>

#include "logic/strategy/settling.hpp"

namespace tidemark {
namespace {

/// A shift near the noise fails on some nights and not on others. It began with the first of so many that did.
constexpr std::size_t k_nights_of_a_shift = 10;

const Fault* fault_in(const DatedNight& dated, const Topic& topic) {
  const auto found = dated.night->faults.find(topic);
  return found != dated.night->faults.end() ? &found->second : nullptr;
}

/// One change to the rows shows in many columns, and not in each on its first night.
bool has_shift(const DatedNight& dated, const Topic& topic) {
  const Fault* own = fault_in(dated, topic);
  const auto is_shift = [](const auto& fault) {
    return fault.first.is_of_whole_table() && fault.second.nature == Nature::shift;
  };
  return own != nullptr ? own->nature == Nature::shift : std::ranges::any_of(dated.night->faults, is_shift);
}

/// The last nights that say anything of the topic, newest first, back to one with a defect in it.
std::vector<const DatedNight*> last_nights(const Topic& topic, const Lessons& lessons) {
  std::vector<const DatedNight*> nights;
  for (auto dated = lessons.nights().rbegin(); dated != lessons.nights().rend(); ++dated) {
    if (dated->night->profile.table.rows == 0 || lessons.is_excluded(*dated, topic)) continue;
    const Fault* fault = fault_in(*dated, topic);
    if (fault != nullptr && fault->nature == Nature::defect) break;
    nights.push_back(&*dated);
  }
  return nights;
}

bool has_settled_any(const DatedNight& dated) {
  return std::ranges::any_of(dated.night->changes, [](const Change& change) {
    return change.nature == Nature::shift && change.topic.is_of_whole_table();
  });
}

bool is_acknowledged(const Topic& topic, const std::vector<const DatedNight*>& newest_first, const WatchMarks& marks) {
  const auto sound =
      std::ranges::find_if(newest_first, [&](const DatedNight* dated) { return fault_in(*dated, topic) == nullptr; });
  const Timestamp before = sound != newest_first.end() ? (*sound)->when.time : Timestamp::min();
  const auto [first, end] = marks.acknowledged.equal_range(topic.column);
  return std::any_of(first, end, [&](const auto& entry) { return entry.second > before; });
}

}  // namespace

double held_move(const Signal& signal, const Lessons& lessons, const WatchMarks& marks, bool settles) {
  const Topic& topic = signal.topic;
  std::vector<const DatedNight*> nights;
  for (auto dated = lessons.nights().rbegin(); dated != lessons.nights().rend(); ++dated) {
    if (dated->night->profile.table.rows == 0 || lessons.is_excluded(*dated, topic)) continue;
    nights.push_back(&*dated);
    if (fault_in(*dated, topic) == nullptr) break;
  }
  const Fault* last = nights.empty() ? nullptr : fault_in(*nights[0], topic);
  if (last == nullptr || last->nature == Nature::news || !last->moves.contains(signal.kind.name())) return 0;
  const std::vector<const DatedNight*> learnt = lessons.all_about(topic);
  if (!learnt.empty() && learnt.back() == nights[0]) return 0;
  const bool has_lasted = nights.size() > 2 && last->nature == Nature::defect;
  return has_lasted || !settles || is_acknowledged(topic, nights, marks) ? last->moves.at(signal.kind.name()) : 0;
}

std::vector<Trials> shifts_to_try(const std::vector<Signal>& out, const Lessons& lessons, const WatchMarks& marks) {
  std::set<Topic> shifted;
  std::set<Topic> broken;
  std::set<Topic> without_level;
  for (const Signal& signal : out) {
    if (signal.finding.nature == Nature::shift) shifted.insert(signal.topic);
    if (signal.fails() && !signal.is_level) without_level.insert(signal.topic);
    if (signal.is_defect() && signal.fails()) broken.insert(signal.topic);
  }
  // What is odd about the wrong rows is no new normal.
  if (broken.contains({})) return {};
  Trials from_the_start;
  Trials from_lately;
  for (const Topic& topic : shifted) {
    if (broken.contains(topic) || broken.contains({.column = topic.column})) continue;
    const std::vector<const DatedNight*> nights = last_nights(topic, lessons);
    if (nights.empty() || is_acknowledged(topic, nights, marks)) continue;
    const Fault* last = fault_in(*nights[0], topic);
    const std::size_t needed = last != nullptr && last->is_step ? 1 : settling::k_nights;
    std::size_t lasted = 0;
    const std::vector<Break> breaks = lessons.breaks(topic);
    const auto own = std::find_if(breaks.rbegin(), breaks.rend(), [](const Break& at) { return at.is_own; });
    for (std::size_t i = 0; i < std::min(nights.size(), k_nights_of_a_shift); ++i) {
      if (own != breaks.rend() && nights[i]->when.time <= own->time) break;
      // The nights of a shift that has settled are not those of the next.
      if (has_settled_any(*nights[i]) && fault_in(*nights[i], topic) == nullptr) break;
      // That a new value or a lost key has lasted shows only in its failing on each night.
      if (without_level.contains(topic) && fault_in(*nights[i], topic) == nullptr) break;
      if (has_shift(*nights[i], topic)) lasted = i + 1;
    }
    if (lasted < needed) continue;
    from_the_start[topic] = nights[lasted - 1]->when.time;
    if (lasted > needed && has_shift(*nights[needed - 1], topic)) from_lately[topic] = nights[needed - 1]->when.time;
  }
  return {std::move(from_the_start), std::move(from_lately)};
}

}  // namespace tidemark
