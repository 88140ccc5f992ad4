#include "logic/watch/forecast.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace tidemark {
namespace {

/// Where the farthest of some dozens of normal values lies. A farther one in history widens its side.
constexpr double k_usual_extreme = 2.5;

enum class Season { none, weekend, weekday };
enum class Trend { steady, recent, walking };

std::size_t slot_of(const When& when, Season season) {
  if (season == Season::none) return 0;
  return static_cast<std::size_t>(season == Season::weekday ? when.weekday : when.weekday / 5);
}

class SignalForecaster {
 public:
  SignalForecaster(std::span<const ScaledValue> past, const When& tonight) : past_{past}, tonight_{tonight} {}

  Forecast best() {
    Forecast best;
    for (const Season season : {Season::none, Season::weekend, Season::weekday}) {
      if (!remove_season(season)) continue;
      for (const Trend trend : {Trend::steady, Trend::recent, Trend::walking}) {
        const Forecast forecast = fit(trend, season);
        if (forecast.noise < best.noise) best = forecast;
      }
    }
    return best;
  }

 private:
  /// False where tonight's slot has been seen too seldom.
  bool remove_season(Season season) {
    std::array<double, 7> counts{};
    effects_.fill(0);
    for (const ScaledValue& one : past_) {
      ++counts.at(slot_of(*one.when, season));
      effects_.at(slot_of(*one.when, season)) += one.value;
    }
    slots_ = static_cast<double>(std::ranges::count_if(counts, [](double count) { return count > 0; }));
    if (counts.at(slot_of(tonight_, season)) < 2 || 2 * slots_ > static_cast<double>(past_.size())) return false;
    for (std::size_t slot = 0; slot < counts.size(); ++slot) effects_.at(slot) /= std::max(1.0, counts.at(slot));
    rest_.clear();
    for (const ScaledValue& one : past_) rest_.push_back(one.value - effects_.at(slot_of(*one.when, season)));
    return true;
  }

  [[nodiscard]] double periods_between(std::size_t earlier, const When& later) const {
    return std::max(later.periods - past_[earlier].when->periods, 1e-3);
  }

  [[nodiscard]] double mean_before(std::size_t end) const {
    const std::size_t count = std::min(end, k_nights_to_learn);
    const std::span recent = std::span{rest_}.subspan(end - count, count);
    return std::accumulate(recent.begin(), recent.end(), 0.0) / static_cast<double>(count);
  }

  [[nodiscard]] Forecast fit(Trend trend, Season season) const {
    const std::size_t count = rest_.size();
    const double drift = (rest_.back() - rest_.front()) / periods_between(0, *past_.back().when);
    Forecast forecast{.expected = effects_.at(slot_of(tonight_, season)), .is_weekly = season != Season::none};
    double squares = 0;
    for (std::size_t i = trend == Trend::steady ? 0 : 1; i < count; ++i) {
      double error = rest_[i];
      if (trend == Trend::recent) error -= mean_before(i);
      if (trend == Trend::walking) {
        const double gap = periods_between(i - 1, *past_[i].when);
        error = (error - rest_[i - 1] - drift * gap) / std::sqrt(std::max(1.0, gap));
      }
      squares += error * error;

      forecast.farthest_rise = std::max(forecast.farthest_rise, error);
      forecast.farthest_fall = std::max(forecast.farthest_fall, -error);
    }
    const double gap = periods_between(count - 1, tonight_);
    if (trend == Trend::recent) forecast.expected += mean_before(count);
    if (trend == Trend::walking) forecast.expected += rest_.back() + drift * gap;
    if (trend != Trend::steady) forecast.reach = std::sqrt(std::max(1.0, gap));
    const double fitted = slots_ + (trend == Trend::walking ? 1 : 0);
    forecast.freedom = static_cast<double>(count) - fitted;
    forecast.noise = std::sqrt(squares / forecast.freedom * (1 + fitted / static_cast<double>(count)));
    return forecast;
  }

  std::span<const ScaledValue> past_;
  const When& tonight_;
  std::array<double, 7> effects_{};
  double slots_ = 1;
  std::vector<double> rest_;  // The values without their season.
};

}  // namespace

double Forecast::noise_towards(double error, double least) const {
  const double farthest = error > 0 ? farthest_rise : farthest_fall;
  return std::max({std::max(noise, farthest / k_usual_extreme) * reach, least, 1e-300});
}

Forecast best_forecast(std::span<const ScaledValue> past, const When& tonight) {
  return SignalForecaster{past, tonight}.best();
}

}  // namespace tidemark
