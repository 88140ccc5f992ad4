#include "logic/watch/learnt.hpp"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t k_nights_of_usual_sizes = 28;

void add_sizes(Learnt& learnt, std::vector<const DatedNight*> past, const std::vector<Break>& breaks) {
  const auto own = std::find_if(breaks.rbegin(), breaks.rend(), [](const Break& at) { return at.is_own; });
  std::erase_if(past, [&](const DatedNight* dated) {
    return dated->night->profile.table.rows == 0 || (own != breaks.rend() && dated->when.time < own->time);
  });
  std::vector<double> sizes;
  for (std::size_t i = learnt.kind == TableKind::growing ? 1 : 0; i < past.size(); ++i) {
    const double before = learnt.kind == TableKind::growing ? past[i - 1]->night->profile.table.rows : 0;
    sizes.push_back(past[i]->night->profile.table.rows - before);
  }
  if (sizes.empty()) return;
  const auto [least, most] =
      std::ranges::minmax(std::span{sizes}.last(std::min(sizes.size(), k_nights_of_usual_sizes)));
  learnt.least_rows = least;
  learnt.most_rows = most;
}

}  // namespace

Learnt what_was_learnt(const Hindsight& hindsight, Timestamp before) {
  const Lessons lessons = hindsight.lessons_for(before);
  const TableHabits habits = TableHabits::learn(lessons);
  const std::vector<const DatedNight*> past = lessons.about({});
  Learnt learnt{.nights = past.size(),
                .kind = habits.kind,
                .key = hindsight.rule.key,
                .weekdays_without_file = habits.weekdays_without_file,
                .weekdays_without_rows = habits.emptiness.weekdays(),
                .weekdays_without_change = habits.stillness.weekdays(),
                .longest_standstill = habits.stillness.longest(),
                .rules = standing_rules(lessons)};
  add_sizes(learnt, past, lessons.breaks({}));
  for (const DatedNight& dated : lessons.nights()) {
    for (const auto& [topic, fault] : dated.night->faults)
      learnt.peaks_each_month = learnt.peaks_each_month || fault.nature == Nature::news;
    for (const auto& [topic, since, nature, signal] : dated.night->changes)
      learnt.turns.push_back({since, topic.column, topic.segment, topic.key.has_value(), signal, nature});
  }
  for (const Baseline& baseline : hindsight.marks.of_all.baselines) learnt.turns.push_back({baseline.time});
  for (const auto& [topic, marks] : hindsight.marks.by_topic) {
    std::set<Timestamp> times;
    for (const Baseline& baseline : marks.baselines) times.insert(baseline.time);
    for (const Timestamp time : times)
      learnt.turns.push_back({time, topic.column, topic.segment, topic.key.has_value()});
  }
  std::ranges::stable_sort(learnt.turns, {}, &Learnt::Turn::since);
  return learnt;
}

}  // namespace tidemark
