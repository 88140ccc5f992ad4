#include "strategy/auto/level.hpp"

#include <array>

#include "core/bounds.hpp"
#include "strategy/auto/tuning.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_run_to_shift = 3;
constexpr std::size_t k_former_level_stays = 8;
constexpr std::size_t k_slope_points = 84;

struct Smoother {
  double weight;  ///< Of the newest value in the level.
  double carry;   ///< How much of the last deviation from the level lasts to the next value.
  bool sloped;
};

constexpr std::array k_smoothers{Smoother{0.03, 0, false},   Smoother{0.12, 0, false},   Smoother{0.35, 0, false},
                                 Smoother{0.75, 0, false},   Smoother{0.03, 0.4, false}, Smoother{0.03, 0.75, false},
                                 Smoother{0.15, 0.4, false}, Smoother{0.1, 0, true},     Smoother{0.35, 0, true}};

/// The median growth in a step, over a week's distance or so.
double recent_slope(const Values& values, const Values& gaps) {
  const std::size_t lag = std::min<std::size_t>(7, values.size() / 3);
  Values slopes;
  for (std::size_t i = std::max(lag, values.size() - std::min(values.size(), k_slope_points));
       lag > 0 && i < values.size(); ++i) {
    double steps = 0;
    for (std::size_t j = i + 1 - lag; j <= i; ++j) steps += gaps[j];
    slopes.push_back((values[i] - values[i - lag]) / steps);
  }
  return median(std::move(slopes));
}

class Follower {
 public:
  Follower(const Values& values, const Values& gaps, double least_noise)
      : values_{values},
        gaps_{gaps},
        noise_{std::max(least_noise, noise_between_neighbours(values))},
        slope_{recent_slope(values, gaps)} {
    Values start;
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), 7); ++i) start.push_back(values[i]);
    start_ = median(start);
  }

  /// Returns the smoother's loss.
  double run(const Smoother& smoother, Level& result) const {
    const double slope = smoother.sloped ? slope_ : 0;
    double level = start_ - 4 * slope;
    double deviation = 0;
    double absorbed = 1;  // How many values the level rests on. While they are few, it is their plain mean.
    double loss = 0;
    double former = 0;
    std::size_t former_until = 0;
    std::size_t run = 0;
    result.errors.resize(values_.size());
    for (std::size_t i = 0;; ++i) {
      level += slope * gaps_[i];
      former += slope * gaps_[i];
      deviation *= gaps_[i] > 1.5 ? smoother.carry * smoother.carry : smoother.carry;
      if (i == values_.size()) break;
      double error = values_[i] - level - deviation;
      if (i < former_until && std::abs(values_[i] - former) < std::min(std::abs(error), 3 * noise_) &&
          std::abs(error) > tuning::k_gate * noise_) {
        std::swap(level, former);  // Either may be the incident, so both stay open.
        error = values_[i] - level;
        deviation = 0;
      }
      result.errors[i] = error;
      loss = loss * tuning::k_memory + std::min(std::pow(error / noise_, 2), 9.0);
      const bool off = std::abs(error) > tuning::k_gate * noise_;
      run = !off ? 0 : run > 0 && error * result.errors[i - 1] > 0 ? run + 1 : 1;
      if (run == k_run_to_shift) {
        if (i >= former_until) {
          former = level;
          former_until = i + 1 + k_former_level_stays;
        }
        level = median({values_[i - 2] + 2 * slope, values_[i - 1] + slope, values_[i]});
        deviation = 0;
        absorbed = 2;
        run = 0;
      } else if (std::abs(error) < tuning::k_reject * noise_) {
        const double taken = std::clamp(error, -tuning::k_gate * noise_, tuning::k_gate * noise_);
        absorbed += 1;
        const double move = std::max(smoother.weight, 1 / absorbed) * taken;
        level += move;
        deviation += taken - move;
      }
    }
    result.next = level + deviation;
    result.former = values_.size() < former_until ? std::optional{former} : std::nullopt;
    result.settling = 1 / absorbed;
    return loss;
  }

 private:
  const Values& values_;
  const Values& gaps_;
  double noise_;
  double slope_;
  double start_ = 0;
};

}  // namespace

Level follow_level(const Values& values, const Values& gaps, double least_noise) {
  const Follower follower{values, gaps, least_noise};
  Level best;
  Level trial;
  double least = k_infinity;
  for (const Smoother& smoother : k_smoothers) {
    const double loss = follower.run(smoother, trial);
    if (!(loss < least) && !best.errors.empty()) continue;
    least = loss;
    std::swap(best, trial);
  }
  return best;
}

}  // namespace tidemark
