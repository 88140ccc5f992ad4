#include "logic/watch/surprise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tidemark {
namespace {

/// Real signals have heavier tails than a normal one, however much history there is. And one night resembles the next,
/// so each counts for half a degree.
constexpr double k_most_degrees_of_freedom = 10;
/// Few nights leave the noise in doubt, but not by any factor. In units of it: beyond the first error, each further one
/// of the second adds a degree.
constexpr double k_gross_error = 10;
constexpr double k_errors_to_a_degree = 4;
/// A value within those of the last two weeks is no news, whatever a forecast says.
constexpr std::size_t k_recent_nights = 14;
/// On the arcsine scale, for each Trait.
constexpr double k_least_defect_noise = 0.02;
constexpr double k_least_content_noise = 0.05;
/// Rows come in clusters, such as the lines of one order, and so count for less than their number.
constexpr double k_rows_per_cluster = 1.5;

constexpr std::size_t k_fewest_to_forecast = 4;
/// The first nights after a break, which tell how far the signal moved.
constexpr std::size_t k_nights_of_a_move = 5;
/// In units of its noise: a smaller move is none, and nights that lie farther apart do not agree.
constexpr double k_least_move = 2;
constexpr double k_most_disagreement = 5;
/// A past night that is so surprising by all the others was a fault that nobody saw. Of the first week, which was never
/// judged, less is enough.
constexpr double k_score_in_hindsight = 6;
constexpr double k_score_in_first_week = 3.5;
/// A signal that has had several such nights is less steady than the others make it look.
constexpr double k_unrest_after_bad_nights = 1.5;
/// From here on, a reading would be worth a warning in some table.
constexpr double k_notable_score = 3;
/// Below this, it is as usual as nine nights in ten.
constexpr double k_fitting_score = 1;

/// From the leading term of Student's tail, which errs on the quiet side.
double student_score(double z, const Forecast& forecast) {
  if (z <= 1) return 0;
  if (!std::isfinite(z * z)) return k_certain;
  const double freedom = std::min(forecast.freedom / 2 + std::max(0.0, z - k_gross_error) / k_errors_to_a_degree,
                                  k_most_degrees_of_freedom);
  const double log_density = std::lgamma((freedom + 1) / 2) - std::lgamma(freedom / 2) -
                             std::log(freedom * std::numbers::pi) / 2 - (freedom + 1) / 2 * std::log1p(z * z / freedom);
  return std::clamp(-(log_density + std::log((freedom + z * z) / (freedom * z))) / std::numbers::ln10, 0.0, k_certain);
}

double normal_score(double z) { return std::min(k_certain, -std::log10(std::erfc(z / std::numbers::sqrt2) / 2)); }

/// By the likelihood ratio of two binomial samples.
double count_score(double count, double of, double earlier_count, double earlier_of) {
  const double pooled = (count + earlier_count) / (of + earlier_of);
  const auto term = [](double seen, double expected) { return seen > 0 ? seen * std::log(seen / expected) : 0; };
  const double deviance =
      2 * (term(count, of * pooled) + term(of - count, of * (1 - pooled)) + term(earlier_count, earlier_of * pooled) +
           term(earlier_of - earlier_count, earlier_of * (1 - pooled)));
  return normal_score(std::sqrt(std::max(0.0, deviance) / k_rows_per_cluster));
}

/// Whether so many of the last values are as far out as tonight's, on the side that matters.
template <class Value>
bool is_matched(std::span<const Value> past, const Value& tonight, const LevelScale& scale, int times) {
  const auto matches = [&](std::size_t last, bool of_its_weekday, int wanted) {
    int above = 0;
    int below = 0;
    for (const Value& one : past.last(std::min(past.size(), last))) {
      if (of_its_weekday && one.when->weekday != tonight.when->weekday) continue;
      above += one.value >= tonight.value ? 1 : 0;
      below += one.value <= tonight.value ? 1 : 0;
    }
    return (scale.side == Side::fall || above >= wanted) && (scale.side == Side::rise || below >= wanted);
  };
  return matches(scale.has_long_memory ? past.size() : k_recent_nights, false, times) &&
         (!scale.by_weekday || matches(2 * k_recent_nights, true, times));
}

/// A signal's past as it would have been on its present level, and without a bad night that was learnt.
class LevelledPast {
 public:
  LevelledPast(Readings past, const Reading& tonight, const LevelScale& scale)
      : tonight_{*tonight.when}, scale_{scale} {
    values_.reserve(past.size());
    for (const Reading& one : past) values_.push_back({one.when, scale.of(one.value)});
    for (std::size_t i = 0; i < tonight.breaks.size(); ++i) {
      const bool is_last = i + 1 == tonight.breaks.size();
      cross(tonight.breaks[i], is_last ? Timestamp::max() : tonight.breaks[i + 1].time);
    }
    if (values_.size() < k_fewest_to_forecast) return;
    drop_bad_first_nights();
    drop_bad_night();
    forecast_ = best_forecast(values_, tonight_);
  }

  [[nodiscard]] Surprise surprise(double value) const {
    if (values_.size() < k_fewest_to_forecast) return {};
    const Surprise now = surprise_at(value);
    Surprise least = now;
    for (const double move : moves_back_) least = weaker(least, surprise_at(value + move));
    least.is_old_level = now.score >= k_notable_score && least.score < k_notable_score;
    // What fits neither level has left the present one.
    if (least.score >= k_fitting_score) least.error = now.error;
    return least;
  }

 private:
  [[nodiscard]] std::size_t place_of(Timestamp time) const {
    const auto time_of = [](const ScaledValue& one) { return one.when->time; };
    return static_cast<std::size_t>(std::ranges::lower_bound(values_, time, {}, time_of) - values_.begin());
  }

  void erase(std::size_t from, std::size_t to) {
    values_.erase(values_.begin() + static_cast<std::ptrdiff_t>(from),
                  values_.begin() + static_cast<std::ptrdiff_t>(to));
  }

  /// How the nights from `first` on lie to what those before them foretold.
  struct Move {
    double size = 0;
    double scatter = 0;
    double first_error = 0;
    double noise = 0;
  };

  [[nodiscard]] Move move_at(std::size_t first, std::size_t end) const {
    const std::span before = std::span{values_}.first(first);
    Move move{.noise = scale_.least_noise};
    std::vector<double> errors;
    for (std::size_t i = first; i < std::min(end, first + k_nights_of_a_move); ++i) {
      const Forecast forecast = first < k_fewest_to_forecast ? Forecast{.expected = before.back().value, .noise = 0}
                                                             : best_forecast(before, *values_[i].when);
      errors.push_back(values_[i].value - forecast.expected);
      move.noise = std::max(move.noise, forecast.noise * (i == first ? 1 : forecast.reach / std::numbers::sqrt2));
    }
    move.first_error = errors[0];
    std::ranges::sort(errors);
    // Of two middle ones the smaller, so that one odd night of two is no move.
    move.size = std::clamp(0.0, errors[(errors.size() - 1) / 2], errors[errors.size() / 2]);
    move.scatter = std::max(errors.back() - move.size, move.size - errors.front());
    return move;
  }

  void cross(const Break& at, Timestamp next) {
    const std::size_t first = place_of(at.time);
    const std::size_t end = place_of(next);
    if (first == 0 || first == end) return;
    const Move move = move_at(first, end);
    const bool has_moved = std::abs(move.size) > k_least_move * move.noise;
    if (at.is_on_trial && (!has_moved || move.scatter > k_most_disagreement * move.noise)) return erase(first, end);
    if (!has_moved) {
      if (std::abs(move.first_error) > k_most_disagreement * move.noise) erase(first, first + 1);
      return;
    }
    for (ScaledValue& one : std::span{values_}.first(first)) one.value += move.size;
    for (double& back : moves_back_) back += move.size;
    if (at.old_level_passes) moves_back_.push_back(move.size);
    level_since_ = at.time;
  }

  /// How surprising the night is by the others, which `rest` is fitted to.
  [[nodiscard]] double score_in_hindsight(const ScaledValue& night, std::span<const ScaledValue> others,
                                          const Forecast& rest) const {
    const auto has_its_weekday = [&](const ScaledValue& one) { return one.when->weekday == night.when->weekday; };
    const auto alike = std::ranges::count_if(others, has_its_weekday);
    // All that is known of a weekday may be its habit.
    if (night.when->weekday == tonight_.weekday && alike == 0) return 0;
    double least = k_infinity;
    double most = -k_infinity;
    for (const ScaledValue& one : others) {
      if (rest.is_weekly && alike > 1 && !has_its_weekday(one)) continue;
      least = std::min(least, one.value);
      most = std::max(most, one.value);
    }
    const double beyond = night.value - std::clamp(night.value, least, most);
    if (scale_.side == (beyond > 0 ? Side::fall : Side::rise)) return 0;
    return student_score(std::abs(beyond) / rest.noise_towards(beyond, scale_.least_noise), rest);
  }

  void drop(std::size_t place) {
    bad_nights_.push_back(values_[place].when);
    erase(place, place + 1);
  }

  /// Up to three of them. More are how the feed was then.
  void drop_bad_first_nights() {
    if (values_.size() < 3 * k_nights_to_learn || values_.size() + k_nights_to_learn > k_nights_remembered) return;
    const std::span later = std::span{values_}.subspan(k_nights_to_learn);
    const Forecast rest = best_forecast(later, tonight_);
    std::vector<std::size_t> bad;
    for (std::size_t place = k_nights_to_learn; place-- > 0;) {
      if (score_in_hindsight(values_[place], later, rest) >= k_score_in_first_week) bad.push_back(place);
    }
    if (2 * bad.size() < k_nights_to_learn) std::ranges::for_each(bad, [this](std::size_t place) { drop(place); });
  }

  void drop_bad_night() {
    if (values_.size() <= k_nights_to_learn) return;
    const auto [least, most] = std::ranges::minmax_element(values_, {}, &ScaledValue::value);
    if (most->value - least->value < k_most_disagreement * scale_.least_noise) return;
    for (const auto extreme : {least, most}) {
      // The newest may as well be the first of a new level.
      if (extreme + 1 == values_.end()) continue;
      std::vector<ScaledValue> others{values_.begin(), extreme};
      others.insert(others.end(), extreme + 1, values_.end());
      if (score_in_hindsight(*extreme, others, best_forecast(others, tonight_)) >= k_score_in_hindsight)
        return drop(static_cast<std::size_t>(extreme - values_.begin()));
    }
  }

  [[nodiscard]] Surprise surprise_at(double value) const {
    const double error = value - forecast_.expected;
    Surprise surprise{
        .error = error, .is_weekly = forecast_.is_weekly, .level_since = level_since_, .bad_nights = bad_nights_};
    LevelScale matching{.side = scale_.side,
                        .by_weekday = scale_.by_weekday && forecast_.is_weekly,
                        .has_long_memory = scale_.has_long_memory};
    if (is_matched<ScaledValue>(values_, {&tonight_, value}, matching, 1) ||
        scale_.side == (error > 0 ? Side::fall : Side::rise))
      return surprise;
    // A new level is known only as well as its few nights tell it.
    const auto on_level = static_cast<double>(values_.size() - place_of(level_since_));
    Forecast forecast = forecast_;
    if (level_since_ != Timestamp::min()) forecast.reach *= std::sqrt(1 + 1 / std::max(1.0, on_level));
    const double least_noise = scale_.least_noise * (bad_nights_.size() > 1 ? k_unrest_after_bad_nights : 1);
    const double score = student_score(std::abs(error) / forecast.noise_towards(error, least_noise), forecast);
    surprise.score = std::max(0.0, score - (scale_.side == Side::both ? std::log10(2) : 0));
    return surprise;
  }

  const When& tonight_;
  const LevelScale& scale_;
  std::vector<ScaledValue> values_;
  std::vector<double> moves_back_;  // From each old level that still passes to the present one.
  Timestamp level_since_ = Timestamp::min();
  std::vector<const When*> bad_nights_;
  Forecast forecast_;
};

Readings readings_since(Readings past, Timestamp time) {
  return {std::ranges::lower_bound(past, time, {}, [](const Reading& one) { return one.when->time; }), past.end()};
}

}  // namespace

Surprise level_surprise(Readings past, const Reading& tonight, const LevelScale& scale) {
  if (past.size() < k_nights_to_learn) return {};
  // Most values are ordinary, which two like them show without any forecast.
  const bool has_breaks = !tonight.breaks.empty();
  const Readings on_level = has_breaks ? readings_since(past, tonight.breaks.back().time) : past;
  if (!(has_breaks && tonight.breaks.back().is_on_trial) && is_matched(on_level, tonight, scale, 2)) return {};
  return LevelledPast{past, tonight, scale}.surprise(scale.of(tonight.value));
}

Surprise share_surprise(Readings past, const Reading& tonight, Side side, Trait trait) {
  const auto arcsine = [](double share) { return std::asin(std::sqrt(std::clamp(share, 0.0, 1.0))); };
  const double least_noise = trait == Trait::defect ? k_least_defect_noise : k_least_content_noise;
  Surprise surprise = level_surprise(past, tonight, {arcsine, least_noise, side, false, true});
  if (surprise.score == 0) return surprise;
  double count = 0;
  double of = 0;
  for (const Reading& one : past) {
    if (!surprise.rests_on(one.when)) continue;
    count += one.value * one.of;
    of += one.of;
  }
  surprise.score = std::min(surprise.score, count_score(tonight.value * tonight.of, tonight.of, count, of));
  return surprise;
}

}  // namespace tidemark
