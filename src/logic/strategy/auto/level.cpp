#include "logic/strategy/auto/level.hpp"

#include <algorithm>
#include <array>

#include "logic/strategy/auto/tuning.hpp"
#include "logic/strategy/settling.hpp"

namespace tidemark {
namespace {

constexpr auto k_former_level_stays = static_cast<std::size_t>(settling::k_old_level_passes / k_day);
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

/// What all smoothers are run on.
struct Course {
  const Values& values;
  const Values& gaps;
  double noise;
  double start;
  double slope;
};

/// One smoother's way through the values.
class Follower {
 public:
  Follower(const Course& course, const Smoother& smoother)
      : smoother_{smoother},
        slope_{smoother.sloped ? course.slope : 0},
        level_{course.start - 4 * slope_},
        errors_(course.values.size()) {}

  void pass_time(double gap) {
    level_ += slope_ * gap;
    former_ += slope_ * gap;
    deviation_ *= gap > 1.5 ? smoother_.carry * smoother_.carry : smoother_.carry;
  }

  void take(const Course& course, std::size_t i) {
    const double value = course.values[i];
    const double gate = tuning::k_gate * course.noise;
    double error = value - level_ - deviation_;
    if (i < former_until_ && std::abs(value - former_) < std::min(std::abs(error), 3 * course.noise) &&
        std::abs(error) > gate) {
      std::swap(level_, former_);  // Either may be the incident, so both stay open.
      error = value - level_;
      deviation_ = 0;
    }
    errors_[i] = error;
    loss_ = loss_ * tuning::k_memory + std::min(error * error, 9 * course.noise * course.noise);
    if (std::abs(error) <= gate) {
      run_ = 0;
      absorb(error);
      return;
    }
    run_ = run_ > 0 && error * errors_[i - 1] > 0 ? run_ + 1 : 1;
    if (run_ == settling::k_nights) {
      shift(course.values, i);
    } else if (std::abs(error) < tuning::k_reject * course.noise) {
      absorb(std::copysign(gate, error));
    }
  }

  [[nodiscard]] double loss() const { return loss_; }
  [[nodiscard]] Level finish(const Course& course) {
    pass_time(course.gaps.back());
    const std::optional<double> former = errors_.size() < former_until_ ? std::optional{former_} : std::nullopt;
    return {level_ + deviation_, former, 1 / absorbed_, course.noise, std::move(errors_)};
  }

 private:
  void absorb(double error) {
    absorbed_ += 1;
    const double move = absorbed_ * smoother_.weight < 1 ? error / absorbed_ : smoother_.weight * error;
    level_ += move;
    deviation_ += error - move;
  }

  void shift(const Values& values, std::size_t i) {
    if (i >= former_until_) {
      former_ = level_;
      former_until_ = i + 1 + k_former_level_stays;
    }
    const double first = values[i - 2] + 2 * slope_;
    const double second = values[i - 1] + slope_;
    level_ = std::clamp(values[i], std::min(first, second), std::max(first, second));  // The median of the three.
    deviation_ = 0;
    absorbed_ = 2;
    run_ = 0;
  }

  Smoother smoother_;
  double slope_;
  double level_;
  double deviation_ = 0;
  double absorbed_ = 1;  // How many values the level rests on. While they are few, it is their plain mean.
  double loss_ = 0;
  double former_ = 0;
  std::size_t former_until_ = 0;
  std::size_t run_ = 0;
  Values errors_;
};

}  // namespace

Level follow_level(const Values& values, const Values& gaps, double least_noise) {
  const Course course{values, gaps, std::max(least_noise, noise_between_neighbours(values)),
                      median({values.begin(), values.begin() + std::min<std::ptrdiff_t>(std::ssize(values), 7)}),
                      recent_slope(values, gaps)};
  std::vector<Follower> followers;
  followers.reserve(k_smoothers.size());
  for (const Smoother& smoother : k_smoothers) followers.emplace_back(course, smoother);
  // Side by side, since each step of one must wait for its last, and the processor can do the others' meanwhile.
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (Follower& follower : followers) {
      follower.pass_time(gaps[i]);
      follower.take(course, i);
    }
  }
  return std::ranges::min_element(followers, {}, &Follower::loss)->finish(course);
}

}  // namespace tidemark
