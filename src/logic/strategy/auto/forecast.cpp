#include "logic/strategy/auto/forecast.hpp"

#include <algorithm>
#include <span>

#include <array>
#include "logic/strategy/auto/band.hpp"
#include "logic/strategy/auto/level.hpp"
#include "logic/strategy/auto/scale.hpp"
#include "logic/strategy/auto/seasons.hpp"
#include "logic/strategy/auto/tuning.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t k_usual_points = 240;
constexpr std::size_t k_fewest_points = 5;
constexpr std::size_t k_fewest_of_a_kind = 6;
constexpr std::size_t k_fewest_before_a_shift = 7;

/// Recent points, without holidays and outages, on their scale.
struct Sample {
  std::vector<WallTime> times;  ///< With the candidate's last, as is `gaps`.
  Values gaps;
  Values values;
};

Sample take_sample(Points recent, Timestamp next, Millis step, const Scale& scale, const AutoOptions& options) {
  Sample sample;
  sample.times.reserve(recent.size() + 1);
  sample.gaps.reserve(recent.size() + 1);
  sample.values.reserve(recent.size());
  Timestamp previous = recent[0].time - step;
  const auto add_time = [&](Timestamp time, WallTime wall) {
    sample.times.push_back(wall);
    sample.gaps.push_back(
        std::clamp(static_cast<double>((time - previous).count()) / static_cast<double>(step.count()), 0.1, 60.0));
    previous = time;
  };
  for (const Point& point : recent) {
    const WallTime wall = options.zone.wall(point.time);
    const double value = scale.to(point.value);
    if (scale.is_void(value) || options.is_holiday(wall)) continue;
    add_time(point.time, wall);
    sample.values.push_back(value);
  }
  add_time(next, options.zone.wall(next));
  return sample;
}

/// How far the point nearest to `time` lay from the same weekday in the weeks around it, or nothing.
std::optional<double> past_excursion(Points history, Timestamp time, Millis step, const Scale& scale) {
  const auto at = [&](Timestamp wanted) {
    const double value = value_near(history, wanted, step);
    return std::isnan(value) ? value : scale.to(value);
  };
  Values around;
  for (const int weeks : {-3, -2, -1, 1, 2, 3}) {
    if (const double value = at(time + chrono::weeks{weeks}); !std::isnan(value)) around.push_back(value);
  }
  if (around.size() < 2 || std::isnan(at(time))) return std::nullopt;
  return at(time) - median(around);
}

/// How far earlier holidays lay from ordinary days.
Values holiday_excursions(Points history, Timestamp time, Millis step, const Scale& scale, const AutoOptions& options) {
  Values excursions;
  for (Timestamp day = time - k_day; day >= history[0].time && time - day < 400 * k_day; day -= k_day) {
    if (!options.is_holiday(options.zone.wall(day))) continue;
    if (const auto excursion = past_excursion(history, day, step, scale)) excursions.push_back(*excursion);
  }
  return excursions;
}

/// The history as the model sees it, and what it makes of the candidate. All values are on the scale.
class Fit {
 public:
  Fit(Points history, Millis step, Point candidate, const AutoOptions& options, const Scale& scale, Sample sample)
      : history_{history},
        step_{step},
        candidate_{candidate},
        options_{options},
        scale_{scale},
        sample_{std::move(sample)},
        seasons_{learn_seasons(sample_.times, sample_.values, step, scale.least_noise())},
        value_{scale.to(candidate.value)} {
    for (std::size_t i = 0; i < sample_.values.size(); ++i) sample_.values[i] -= seasons_.effects[i];
    level_ = follow_level(sample_.values, sample_.gaps, scale.least_noise());
    quiet_unrest_ = unrest_of_quiet_days();
    band_ = band_before(level_.errors.size());
    expected_ = level_.next + seasons_.effects.back();
  }

  [[nodiscard]] Judgement judge() const {
    Span normal = around(expected_, band_);
    if (scale_.is_never_empty() && expected_ > scale_.to(1)) normal.lower = std::max(normal.lower, scale_.to(1));
    // A rush of visits or orders ebbs over days. Its first night is news; that it is then ebbing is not.
    const double rush = level_.errors.back();
    if (rush > band_.above && value_ > normal.upper)
      normal.upper = std::max(normal.upper, expected_ + tuning::k_afterglow * rush);
    const double offset = offset_of_known_day(normal);
    normal = {normal.lower + offset, normal.upper + offset};
    if (options_.is_holiday(sample_.times.back())) {
      normal.take_in(on_a_holiday());
      return {verdict(normal, expected_ + offset), "on a holiday"};
    }
    Judgement judgement{verdict(normal, expected_ + offset), seasons_.when};
    if (judgement.outcome == Outcome::normal) {
      if (offset == 0) recall_shift(judgement);

    } else if (value_ > normal.upper && value_ <= scale_.to(tuning::k_month_end_peak * judgement.expected) &&
               is_first_month_end()) {
      judgement.outcome = Outcome::normal;
      judgement.is_warning = true;
      judgement.when += "; it is the first end of a month that the series has, which may always be so";
    }
    return judgement;
  }

 private:
  [[nodiscard]] bool is_quiet_day(std::size_t i) const {
    return seasons_.lowest < 0 && seasons_.effects[i] < seasons_.lowest / 2;
  }

  /// The quiet days of the week are often much the less steady, and should not set the band of the others.
  [[nodiscard]] double unrest_of_quiet_days() const {
    std::array<Values, 2> sizes;
    for (std::size_t i = 0; i < level_.errors.size(); ++i)
      sizes.at(is_quiet_day(i) ? 1 : 0).push_back(std::abs(level_.errors[i]));
    auto& [busy, quiet] = sizes;
    if (std::min(busy.size(), quiet.size()) < k_fewest_of_a_kind) return 1;
    const double ratio = quantile_in_place(quiet, 0.75) / std::max(scale_.least_noise(), quantile_in_place(busy, 0.75));
    const double by_chance = 1 + 2.5 / std::sqrt(static_cast<double>(quiet.size()));
    return ratio > by_chance ? ratio : 1;
  }

  /// For the point at `end`, from the errors before it.
  [[nodiscard]] Band band_before(std::size_t end) const {
    Values errors{level_.errors.begin(), level_.errors.begin() + static_cast<std::ptrdiff_t>(end)};
    for (std::size_t i = 0; i < end; ++i) errors[i] /= is_quiet_day(i) ? quiet_unrest_ : 1;
    const Band band = calibrate(errors, seasons_.fitted, level_.settling, scale_.least_noise());
    const double unrest = is_quiet_day(end) ? quiet_unrest_ : 1;
    return {unrest * band.below, unrest * band.above};
  }

  [[nodiscard]] Span around(double centre, Band band) const {
    return {centre - options_.widening * band.below, centre + options_.widening * band.above};
  }

  [[nodiscard]] Verdict verdict(Span normal, double expected) const {
    const auto [least, most] = scale_.range(normal.lower, normal.upper, candidate_.value);
    return {outcome_of(value_, normal.lower, normal.upper), least, most, scale_.from(expected)};
  }

  /// Moves the range to where a like day, or the level before a shift, has been, if only that explains the value.
  [[nodiscard]] double offset_of_known_day(Span normal) const {
    if (normal.contains(value_) || scale_.is_void(value_)) return 0;
    Values others = seasons_.also_normal;
    // A shift to a side that is not watched was no incident, so going back is no recovery.
    if (level_.former && is_watched(options_.direction, level_.next > *level_.former))
      others.push_back(*level_.former - level_.next);
    const auto day_of_month = [&](Timestamp time) {
      return chrono::year_month_day{chrono::floor<chrono::days>(options_.zone.wall(time))}.day();
    };
    for (const int days : {364, 365, 366}) {  // A year ago, by weekday and by date.
      const Timestamp then = candidate_.time - days * k_day;
      if (step_ > k_day * 2 || then < history_[0].time) continue;
      if (days != 364 && day_of_month(then) != day_of_month(candidate_.time)) continue;
      if (const auto excursion = past_excursion(history_, then, step_, scale_)) others.push_back(*excursion);
    }
    const auto fitting = std::ranges::find_if(others, [&](double other) { return normal.contains(value_ - other); });
    return fitting == others.end() ? 0 : *fitting;
  }

  /// Anything from a busy day to the quietest day of the week, or to an earlier holiday, and with twice the margin.
  [[nodiscard]] Span on_a_holiday() const {
    Values usual = holiday_excursions(history_, candidate_.time, step_, scale_, options_);
    usual.insert(usual.end(),
                 {0, seasons_.lowest - seasons_.effects.back(), scale_.to(scale_.from(expected_) / 2) - expected_});
    return {expected_ + std::ranges::min(usual) - 2 * options_.widening * band_.below,
            expected_ + std::ranges::max(usual) + 2 * options_.widening * band_.above};
  }

  /// Many a feed is at its fullest then, and nothing says yet whether this one is.
  [[nodiscard]] bool is_first_month_end() const {
    const auto month_of = [](WallTime time) {
      const chrono::year_month_day date{chrono::floor<chrono::days>(time)};
      return date.year() / date.month();
    };
    const auto month = month_of(sample_.times.back());
    return !is_dense(step_) && month_of(options_.zone.wall(history_[0].time)) == month &&
           month_of(sample_.times.back() + 2 * k_day) != month;
  }

  /// Warns where the series left its band in the last days, and has mostly stayed away since.
  void recall_shift(Judgement& judgement) const {
    const std::size_t count = level_.errors.size();
    const WallTime since = sample_.times.back() - settling::k_old_level_passes;
    auto first = static_cast<std::size_t>(std::ranges::upper_bound(sample_.times, since) - sample_.times.begin());
    const auto is_off = [&](std::size_t i) {
      return std::abs(level_.errors[i]) >= options_.widening * tuning::k_gate * level_.noise;
    };
    // The later nights of an older shift start none of their own.
    while (first > 0 && first < count && is_off(first - 1) && level_.errors[first - 1] * level_.errors[first] > 0)
      ++first;
    for (std::size_t onset = std::max(first, k_fewest_before_a_shift); onset < count; ++onset) {
      const double error = level_.errors[onset];
      if (!is_off(onset)) continue;
      const double former = sample_.values[onset] - error;
      const auto away_by = [&](double value) { return error > 0 ? value - former : former - value; };
      const double tonight = away_by(value_ - seasons_.effects.back());
      if (tonight < options_.widening * level_.noise) continue;
      const Band band = band_before(onset);
      const double reach = options_.widening * (error > 0 ? band.above : band.below);
      if (std::abs(error) <= reach || tonight <= reach / 2) continue;
      const std::span later = std::span{sample_.values}.subspan(onset);
      const auto away = std::ranges::count_if(later, [&](double value) { return away_by(value) > reach / 2; });
      if (4 * away < 3 * std::ssize(later)) continue;
      const double before = former + seasons_.effects.back();
      const Span normal = around(before, tonight > reach ? band : Band{band.below / 2, band.above / 2});
      warn_of_shift(judgement, options_.zone.instant(sample_.times[onset]), verdict(normal, before), options_.zone);
      return;
    }
  }

  Points history_;
  Millis step_;
  Point candidate_;
  const AutoOptions& options_;
  const Scale& scale_;
  Sample sample_;  // Without the seasons.
  Seasons seasons_;
  Level level_;
  double quiet_unrest_ = 1;
  Band band_{};
  double value_;
  double expected_ = 0;
};

}  // namespace

Judgement forecast(Points history, Millis step, Point candidate, const AutoOptions& options) {
  const Points recent = history.last(std::min(history.size(), k_usual_points));
  Values raw(recent.size());
  std::ranges::transform(recent, raw.begin(), &Point::value);
  const Scale scale{raw, candidate.value};
  Sample sample = take_sample(recent, candidate.time, step, scale, options);
  if (sample.values.size() < k_fewest_points) return {};
  return Fit{history, step, candidate, options, scale, std::move(sample)}.judge();
}

}  // namespace tidemark
