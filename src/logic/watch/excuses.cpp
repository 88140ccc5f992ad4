#include "logic/watch/excuses.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tidemark {
namespace {

/// On the signal's scale, a peak may be this many times as high as the last.
constexpr double k_peak_growth = 1.6;
constexpr double k_days_of_a_month = 30.4;
constexpr std::size_t k_weeks_of_a_habit = 3;
constexpr std::size_t k_spells_of_a_habit = 2;

/// Null unless the signal was at fault that night.
const Fault* fault_by(const Signal& signal, const DatedNight& dated) {
  const auto fault = dated.night->faults.find(signal.topic);
  return fault != dated.night->faults.end() && fault->second.moves.contains(signal.kind.name()) ? &fault->second
                                                                                                : nullptr;
}

/// As a shift, to the same side, and not much less far.
bool was_off_alike(const Signal& signal, const DatedNight& dated) {
  const Fault* fault = fault_by(signal, dated);
  if (fault == nullptr || fault->nature == Nature::defect || signal.finding.nature != Nature::shift) return false;
  const double ratio = signal.error / fault->moves.at(signal.kind.name());
  return ratio > 0 && ratio <= k_peak_growth;
}

}  // namespace

bool is_explained_by_a_holiday(const Signal& signal, const When& tonight) {
  const bool is_of_delivery =
      signal.kind->aspect == Aspect::rows || signal.kind->aspect == Aspect::age || signal.kind.is("unchanged");
  return tonight.is_holiday && signal.finding.nature != Nature::news && (is_of_delivery || !signal.is_defect());
}

bool comes_each_month(const Signal& signal, const When& tonight, const Lessons& lessons) {
  std::set<long> months_ago;
  for (const DatedNight& dated : lessons.nights()) {
    if (tonight.has_place_in_month_of(dated.when) && was_off_alike(signal, dated) &&
        !lessons.is_excluded(dated, signal.topic))
      months_ago.insert(std::lround((tonight.periods - dated.when.periods) / k_days_of_a_month));
  }
  return months_ago.contains(1) && (tonight.is_at_month_turn() || months_ago.contains(2));
}

bool is_new_day_of_rest(const Signal& signal, const When& tonight, const Lessons& lessons) {
  const bool is_rest = signal.kind.is("repeated_data") || (signal.kind.is("size") && signal.finding.value == 0);
  if (!is_rest || signal.topic != Topic{} || tonight.day_of_month == 0) return false;
  std::array<std::size_t, k_weeks_of_a_habit> sound_nights{};
  std::size_t rests = 0;
  for (const DatedNight& dated : lessons.nights()) {
    const auto week = static_cast<std::size_t>(std::lround(tonight.periods - dated.when.periods - 1)) / 7;
    if (week >= k_weeks_of_a_habit) continue;
    const bool was_alike =
        fault_by(signal, dated) != nullptr && (dated.night->profile.table.rows == 0) == signal.kind.is("size");
    rests += dated.when.weekday == tonight.weekday && was_alike ? 1 : 0;
    sound_nights.at(week) += dated.night->faults.contains({}) ? 0 : 1;
  }
  return rests == k_weeks_of_a_habit && std::ranges::min(sound_nights) >= 4;
}

std::vector<Timestamp> earlier_spells(const Signal& signal, const Lessons& lessons, const WatchMarks& marks) {
  if (signal.finding.nature != Nature::shift || marks.acknowledged.contains(signal.topic.column)) return {};
  const std::vector<const DatedNight*> learnt = lessons.all_about(signal.topic);
  std::vector<Timestamp> ended;
  std::optional<Timestamp> open;
  for (const DatedNight& dated : lessons.nights()) {
    if (lessons.is_excluded(dated, signal.topic)) continue;
    if (!dated.night->faults.contains(signal.topic)) {
      if (open) ended.push_back(*open);
      open.reset();
    } else if (!open && was_off_alike(signal, dated) && !std::ranges::binary_search(learnt, &dated)) {
      open = dated.when.time;
    }
  }
  return ended.size() >= k_spells_of_a_habit ? ended : std::vector<Timestamp>{};
}

}  // namespace tidemark
