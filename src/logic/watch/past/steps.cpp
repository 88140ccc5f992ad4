#include "logic/watch/past/steps.hpp"

#include <algorithm>
#include <cmath>

namespace tidemark {

DatedLookBack look_back_of(const DatedNight& dated) {
  return {&dated.night->profile.look_back.value(), dated.when.number()};
}

std::vector<const DatedNight*> starting_points(const Lessons& lessons, const Topic& topic) {
  const std::vector<const DatedNight*> learnt = lessons.all_about(topic);
  std::vector<const DatedNight*> found;
  for (const DatedNight& dated : lessons.nights()) {
    const bool is_excused = lessons.is_excluded(dated, topic) && !dated.when.is_holiday;
    if (!dated.night->faults.contains(topic) || is_excused || std::ranges::binary_search(learnt, &dated))
      found.push_back(&dated);
  }
  return found;
}

double periods_between(const DatedNight& before, const DatedNight& after) {
  const int later = std::max(0, after.night->profile.ripeness - before.night->profile.ripeness);
  return std::max(1.0, static_cast<double>(after.when.number() - before.when.number() + later));
}

void StepHabit::add(const DatedNight& before, const DatedNight& after, double amount) {
  const double step = amount / periods_between(before, after);
  just_accepted_ = lessons_.is_accepted_on(after.when.time, topic_) ? step : 0;
  if (lessons_.is_excluded(after, topic_)) return;
  second_most_ = std::max(second_most_, std::min(most_, step));
  most_ = std::max(most_, step);
  if (!after.night->faults.contains(topic_)) most_sound_ = std::max(most_sound_, step);
}

}  // namespace tidemark
