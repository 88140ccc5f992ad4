#include "logic/watch/past/ripening.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "logic/watch/past/steps.hpp"

namespace tidemark {
namespace {

/// Fewer late rows could not change a period's mix.
constexpr double k_few_late_rows = 0.03;

}  // namespace

Ripening::Ripening(std::span<const DatedNight> earlier, const DatedNight& tonight)
    : ripeness_{tonight.night->profile.ripeness} {
  if (std::ranges::all_of(earlier, [&](const DatedNight& one) { return one.night->profile.ripeness == ripeness_; }))
    return;
  std::vector<const DatedNight*> nights;
  for (const DatedNight& dated : earlier) {
    if (dated.night->profile.look_back) nights.push_back(&dated);
  }
  if (nights.size() <= k_nights_to_learn && tonight.night->profile.look_back) nights.push_back(&tonight);

  std::map<std::string, std::size_t> nights_changed;
  std::array<double, k_single_periods> had{};
  std::size_t steps = 0;
  for (std::size_t i = 1; i < nights.size(); ++i) {
    const DatedLookBack before = look_back_of(*nights[i - 1]);
    const Restatement step{before, look_back_of(*nights[i])};
    if (step.is_void()) continue;
    ++steps;
    for (const DigestedColumn& column : before.seen->columns)
      nights_changed[lower(column.name)] +=
          std::ranges::any_of(step.changed(column.name), [](const Movement& one) { return one.least > 0; }) ? 1 : 0;
    if (nights[i]->night->faults.contains({.column = lower(before.seen->time_column)})) continue;
    for (const Movement& gain : step.gained()) {
      const auto age = static_cast<std::size_t>(before.night - gain.last + nights[i - 1]->night->profile.ripeness);
      if (gain.first != gain.last || age >= had.size()) continue;
      gains_.at(age) += gain.least;
      had.at(age) += gain.of;
    }
  }
  is_in_doubt_ = steps == 0;
  for (std::size_t age = 0; age < had.size(); ++age) gains_.at(age) /= std::max(1.0, had.at(age));
  for (const auto& [column, count] : nights_changed) {
    if (count > (steps < k_nights_to_learn ? 0 : 1)) columns_.insert(column);
  }
}

double Ripening::scale_of(const Profile& night) const {
  double growth = 1;
  for (int age = std::min(ripeness_, night.ripeness); age < std::max(ripeness_, night.ripeness); ++age)
    growth *= 1 + gains_.at(static_cast<std::size_t>(age));
  return night.ripeness > ripeness_ ? 1 / growth : growth;
}

bool Ripening::has_other_rows(const Profile& night) const { return std::abs(scale_of(night) - 1) > k_few_late_rows; }

}  // namespace tidemark
