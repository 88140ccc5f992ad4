#include "logic/watch/surprise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "logic/model/bounds.hpp"

namespace tidemark {
namespace {

/// Real signals have heavier tails than a normal one, however much history there is. And one night resembles the next,
/// so each counts for half a degree.
constexpr double k_most_degrees_of_freedom = 10;
/// Where the farthest of some dozens of normal values lies. A farther one in history widens its side.
constexpr double k_usual_extreme = 2.5;
/// A value within those of the last two weeks is no news, whatever a forecast says.
constexpr std::size_t k_recent_nights = 14;
/// On the arcsine scale, for each Trait.
constexpr double k_least_defect_noise = 0.02;
constexpr double k_least_content_noise = 0.05;
/// Rows come in clusters, such as the lines of one order, and so count for less than their number.
constexpr double k_rows_per_cluster = 1.5;

/// From the leading term of Student's tail, which errs on the quiet side.
double student_score(double z, double freedom) {
  if (z <= 1) return 0;
  if (!std::isfinite(z * z)) return k_certain;
  const double log_density = std::lgamma((freedom + 1) / 2) - std::lgamma(freedom / 2) -
                             std::log(freedom * std::numbers::pi) / 2 - (freedom + 1) / 2 * std::log1p(z * z / freedom);
  return std::clamp(-(log_density + std::log((freedom + z * z) / (freedom * z))) / std::numbers::ln10, 0.0, k_certain);
}

double normal_score(double z) { return std::min(k_certain, -std::log10(std::erfc(z / std::numbers::sqrt2) / 2)); }

enum class Season { none, weekend, weekday };
enum class Trend { steady, recent, walking };

std::size_t slot_of(const When& when, Season season) {
  if (season == Season::none) return 0;
  return static_cast<std::size_t>(season == Season::weekday ? when.weekday : when.weekday / 5);
}

/// One way to foretell a signal, with how well it foretold the past.
struct Forecast {
  double expected = 0;
  double noise = k_infinity;
  double farthest_rise = 0;
  double farthest_fall = 0;
  double freedom = 1;
  double reach = 1;  ///< How much less sure it is of tonight, for the nights that it has not seen.
  bool is_weekly = false;
};

class Forecaster {
 public:
  Forecaster(Readings past, std::vector<double> values, const When& tonight)
      : past_{past}, values_{std::move(values)}, tonight_{tonight} {}

  /// That which foretold the past best, after a charge for each number that it fitted.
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
    for (std::size_t i = 0; i < values_.size(); ++i) {
      ++counts.at(slot_of(*past_[i].when, season));
      effects_.at(slot_of(*past_[i].when, season)) += values_[i];
    }
    slots_ = static_cast<double>(std::ranges::count_if(counts, [](double count) { return count > 0; }));
    if (counts.at(slot_of(tonight_, season)) < 2 || 2 * slots_ > static_cast<double>(values_.size())) return false;
    for (std::size_t slot = 0; slot < counts.size(); ++slot) effects_.at(slot) /= std::max(1.0, counts.at(slot));
    rest_.clear();
    for (std::size_t i = 0; i < values_.size(); ++i)
      rest_.push_back(values_[i] - effects_.at(slot_of(*past_[i].when, season)));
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

  Readings past_;
  std::vector<double> values_;
  const When& tonight_;
  std::array<double, 7> effects_{};
  double slots_ = 1;
  std::vector<double> rest_;  // The values without their season.
};

bool is_matched_on_its_weekday(Readings past, const Reading& tonight, Side side) {
  std::vector<Reading> alike;
  for (const Reading& one : past.last(std::min(past.size(), 2 * k_recent_nights))) {
    if (one.when->weekday == tonight.when->weekday) alike.push_back(one);
  }
  return !alike.empty() && is_matched(alike, tonight.value, side);
}

/// By the likelihood ratio of two binomial samples.
double count_score(double count, double of, double earlier_count, double earlier_of) {
  const double pooled = (count + earlier_count) / (of + earlier_of);
  const auto term = [](double seen, double expected) { return seen > 0 ? seen * std::log(seen / expected) : 0; };
  const double deviance =
      2 * (term(count, of * pooled) + term(of - count, of * (1 - pooled)) + term(earlier_count, earlier_of * pooled) +
           term(earlier_of - earlier_count, earlier_of * (1 - pooled)));
  return normal_score(std::sqrt(std::max(0.0, deviance) / k_rows_per_cluster));
}

}  // namespace

bool is_matched(Readings past, double value, Side side) {
  const auto [least, most] = std::ranges::minmax(past, {}, &Reading::value);
  return (side == Side::fall || value <= most.value) && (side == Side::rise || value >= least.value);
}

Surprise level_surprise(Readings past, const Reading& tonight, const LevelScale& scale) {
  if (past.size() < k_nights_to_learn) return {};
  const bool is_recent = is_matched(past.last(std::min(past.size(), k_recent_nights)), tonight.value, scale.side);
  if (is_recent && (!scale.by_weekday || is_matched_on_its_weekday(past, tonight, scale.side))) return {};
  std::vector<double> values;
  values.reserve(past.size());
  for (const Reading& one : past) values.push_back(scale.of(one.value));
  const Forecast forecast = Forecaster{past, std::move(values), *tonight.when}.best();
  const double error = scale.of(tonight.value) - forecast.expected;
  if ((is_recent && !forecast.is_weekly) || scale.side == (error > 0 ? Side::fall : Side::rise)) return {};
  const double farthest = error > 0 ? forecast.farthest_rise : forecast.farthest_fall;
  const double noise =
      std::max(std::max(forecast.noise, farthest / k_usual_extreme) * forecast.reach, scale.least_noise);
  const double score = student_score(std::abs(error) / std::max(noise, 1e-300),
                                     std::min(forecast.freedom / 2, k_most_degrees_of_freedom));
  return {std::max(0.0, score - (scale.side == Side::both ? std::log10(2) : 0)), error > 0, forecast.is_weekly};
}

Surprise share_surprise(Readings past, const Reading& tonight, Side side, Trait trait) {
  if (past.size() < k_nights_to_learn || is_matched(past, tonight.value, side)) return {};
  const auto arcsine = [](double share) { return std::asin(std::sqrt(std::clamp(share, 0.0, 1.0))); };
  Surprise surprise = level_surprise(
      past, tonight, {arcsine, trait == Trait::defect ? k_least_defect_noise : k_least_content_noise, side});
  double count = 0;
  double of = 0;
  for (const Reading& one : past) {
    count += one.value * one.of;
    of += one.of;
  }
  surprise.score = std::min(surprise.score, count_score(tonight.value * tonight.of, tonight.of, count, of));
  return surprise;
}

}  // namespace tidemark
