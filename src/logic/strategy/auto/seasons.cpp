#include "logic/strategy/auto/seasons.hpp"

#include <fmt/core.h>

#include <array>

#include "logic/strategy/auto/options.hpp"
#include "logic/strategy/auto/tuning.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;

constexpr Millis k_week = chrono::weeks{1};

/// Each value less the median of those around it, from `first` on.
Values deviations(const Values& values, std::size_t first, std::size_t width) {
  Values result(values.size());
  width = std::min(width, values.size());
  const std::size_t stride = 1 + width / 12;
  Values window;
  for (std::size_t i = first; i < values.size(); i += stride) {
    const std::size_t centre = i + stride / 2;
    const auto start = values.begin() + static_cast<std::ptrdiff_t>(
                                            std::min(centre - std::min(centre, width / 2), values.size() - width));
    window.assign(start, start + static_cast<std::ptrdiff_t>(width));
    const double level = quantile_in_place(window, 0.5);
    for (std::size_t j = i; j < std::min(i + stride, values.size()); ++j) result[j] = values[j] - level;
  }
  return result;
}

class Learner {
 public:
  Learner(const std::vector<WallTime>& times, const Values& values, Millis step, double least_noise)
      : times_{times},
        rest_{values},
        step_{step},
        least_noise_{least_noise},
        seasons_{.effects = Values(times.size())} {}

  Seasons learn() {
    constexpr std::array k_weekdays{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
    const auto day = chrono::floor<chrono::days>(times_.back());
    if (is_dense(step_) || step_ >= 4 * k_day) return std::move(seasons_);
    if (learn_weekdays()) seasons_.when = fmt::format("on a {}", k_weekdays.at(chrono::weekday{day}.c_encoding()));
    learn_month_turns();
    return std::move(seasons_);
  }

 private:
  [[nodiscard]] std::size_t points_in(Millis length) const {
    return static_cast<std::size_t>(std::max<std::int64_t>(1, length / step_));
  }

  /// Returns whether they have any effect.
  bool learn_weekdays() {
    const Millis span = times_.back() - times_.front();
    if (span < k_week - step_ / 2) return false;
    std::vector<std::size_t> slots;
    slots.reserve(times_.size());
    for (const WallTime time : times_)
      slots.push_back(static_cast<std::size_t>(chrono::weekday{chrono::floor<chrono::days>(time)}.c_encoding()));
    const auto first = static_cast<std::size_t>(
        std::ranges::lower_bound(times_, times_.back() - k_week * tuning::k_weeks) - times_.begin());
    const std::size_t width = points_in(k_week) | 1U;
    if (span < 3 * k_week) {
      const Values off = deviations(rest_, 0, width);
      for (std::size_t i = 0; i < rest_.size(); ++i) {
        if ((times_.back() - times_[i] + step_ / 2) % k_week < step_) seasons_.also_normal.push_back(off[i]);
      }
      if (span < 2 * k_week) return false;
    }
    // The level around a point is only roughly known while the week is still in it, so a second round refines both.
    Values effects(7);
    std::size_t learnt = 0;
    for (int round = 0; round < 2; ++round) {
      Values adjusted = rest_;
      for (std::size_t i = 0; i < adjusted.size(); ++i) adjusted[i] -= effects[slots[i]];
      const Values off = deviations(adjusted, first, round == 0 ? width : 2 * width - 1);
      std::vector<Values> by_slot(effects.size());
      for (std::size_t i = first; i < rest_.size(); ++i) by_slot[slots[i]].push_back(off[i] + effects[slots[i]]);
      learnt = estimate(by_slot, effects);
    }
    if (learnt == 0) return false;
    for (std::size_t i = 0; i < times_.size(); ++i) apply(i, effects[slots[i]]);
    for (double& effect : seasons_.also_normal) effect -= effects[slots.back()];

    seasons_.lowest += std::ranges::min(effects);
    seasons_.fitted += static_cast<double>(learnt);
    return true;
  }

  /// Each slot's typical deviation, shrunk to nothing where chance could explain it. Returns how many are left.
  std::size_t estimate(std::vector<Values>& by_slot, Values& effects) const {
    Values errors;
    Values centres;
    for (std::size_t slot = 0; slot < effects.size(); ++slot) {
      Values& seen = by_slot[slot];
      effects[slot] = quantile_in_place(seen, 0.5);
      if (seen.size() < 2) continue;
      centres.push_back(effects[slot]);
      const double widening = std::sqrt(static_cast<double>(seen.size()) / static_cast<double>(seen.size() - 1));
      for (const double value : seen) errors.push_back((value - effects[slot]) * widening);
    }
    const double noise = std::max(least_noise_, robust_deviation(std::move(errors)));
    const double common = median(std::move(centres));
    std::size_t learnt = 0;
    for (std::size_t slot = 0; slot < effects.size(); ++slot) {
      const auto count = static_cast<double>(by_slot[slot].size());
      double pull = 0;  // One step from the median towards the mean, which is the steadier of the two.
      for (const double value : by_slot[slot])
        pull += std::clamp(value - effects[slot], -1.5 * noise, 1.5 * noise) / count;
      const double effect = effects[slot] + pull - common;
      effects[slot] = count == 0 || effect == 0
                          ? 0
                          : effect * std::max(0.0, 1 - tuning::k_shrink * std::pow(noise / effect, 2) / count);
      learnt += effects[slot] != 0 ? 1 : 0;
    }
    return learnt;
  }

  void learn_month_turns() {
    constexpr std::array k_names{"", "on the last day of a month", "near the end of a month",
                                 "on the first day of a month"};
    std::array<std::vector<std::size_t>, k_names.size()> members;
    for (std::size_t i = 0; i < times_.size(); ++i) {
      const auto day = chrono::floor<chrono::days>(times_[i]);
      const unsigned ahead{chrono::year_month_day{day + chrono::days{2}}.day()};
      if (ahead <= 3) members.at(ahead == 2 ? 1 : ahead == 1 ? 2 : 3).push_back(i);
    }
    const double noise = std::max(least_noise_, noise_between_neighbours(rest_));
    for (std::size_t turn = 1; turn < members.size(); ++turn) {
      Values seen;
      for (const std::size_t i : members.at(turn)) {
        if (i < rest_.size()) seen.push_back(rest_[i] - level_around(i));
      }
      if (seen.empty()) continue;
      const bool is_tonight = members.at(turn).back() == rest_.size();
      const double effect = median(seen);
      const auto agreeing =
          std::ranges::count_if(seen, [&](double value) { return value * std::copysign(1.0, effect) > 1.5 * noise; });
      if (agreeing >= 3 && std::abs(effect) > 2 * noise) {
        for (const std::size_t i : members.at(turn)) apply(i, effect);
        seasons_.fitted += 1;
        if (is_tonight) seasons_.when = k_names.at(turn);
        if (is_tonight) seasons_.also_normal.push_back(seen.back() - effect);
        continue;
      }
      if (is_tonight && std::max(seen.back(), effect) > 2 * noise)
        seasons_.also_normal.push_back(std::max(seen.back(), effect));
      // Peaks that are too few to expect are still the calendar's, and must not widen the band on other days.
      for (std::size_t nth = 0; nth < seen.size(); ++nth) {
        if (effect > 3 * noise && seen[nth] > 3 * noise) apply(members.at(turn)[nth], seen[nth]);
      }
    }
  }

  [[nodiscard]] double level_around(std::size_t i) const {
    const auto at = [&](std::size_t index) {
      return rest_.begin() + static_cast<std::ptrdiff_t>(std::min(index, rest_.size()));
    };
    return median({at(i - std::min<std::size_t>(i, 7)), at(i + 8)});
  }

  void apply(std::size_t i, double effect) {
    seasons_.effects[i] += effect;
    if (i < rest_.size()) rest_[i] -= effect;
  }

  const std::vector<WallTime>& times_;
  Values rest_;  // The values less what is learnt so far.
  Millis step_;
  double least_noise_;
  Seasons seasons_;
};

}  // namespace

Seasons learn_seasons(const std::vector<WallTime>& times, const Values& values, Millis step, double least_noise) {
  return Learner{times, values, step, least_noise}.learn();
}

}  // namespace tidemark
