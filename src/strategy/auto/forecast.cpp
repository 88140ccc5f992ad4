#include "strategy/auto/forecast.hpp"

#include "core/bounds.hpp"
#include "strategy/auto/level.hpp"
#include "strategy/auto/scale.hpp"
#include "strategy/auto/seasons.hpp"
#include "strategy/auto/tuning.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;

constexpr std::size_t k_usual_points = 240;
constexpr std::size_t k_most_points = 6'000;
constexpr std::size_t k_fewest_points = 5;

/// How far a value may lie below and above its forecast.
struct Band {
  double below;
  double above;
};

/// Recent points, without holidays and outages, on their scale.
struct Sample {
  std::vector<WallTime> times;  ///< With the candidate's last, as is `gaps`.
  Values gaps;
  Values values;
};

/// The newest points. Fine data needs more of them to show five weeks.
Points recent_points(Points history, Millis step) {
  const auto for_weeks = static_cast<std::size_t>(chrono::weeks{5} / step);
  return history.last(std::min(history.size(), std::clamp(for_weeks, k_usual_points, k_most_points)));
}

Sample take_sample(Points recent, Timestamp next, Millis step, const Scale& scale, const AutoOptions& options) {
  Sample sample;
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
    if (scale.is_void(value) || options.holidays.contains(chrono::floor<chrono::days>(wall))) continue;
    add_time(point.time, wall);
    sample.values.push_back(value);
  }
  add_time(next, options.zone.wall(next));
  return sample;
}

/// An error that this side of the series reaches now and then. A run of them counts once, as one incident is no habit.
double habitual_excursion(const Values& errors, double side, double noise) {
  Values peaks;
  bool in_run = false;
  for (const double error : errors) {
    const bool off = error * side > 2 * noise;
    if (off && in_run) peaks.back() = std::max(peaks.back(), error * side);
    if (off && !in_run) peaks.push_back(error * side);
    in_run = off;
  }
  const auto rank = static_cast<std::size_t>(1.5 + tuning::k_tail_share * static_cast<double>(errors.size()));
  if (peaks.size() <= rank) return 0;
  std::ranges::nth_element(peaks, peaks.begin() + static_cast<std::ptrdiff_t>(rank), std::greater{});
  return peaks[rank];
}

/// A mean that forgets.
class FadingMean {
 public:
  explicit FadingMean(double memory) : memory_{memory} {}
  void add(double value) {
    total_ = total_ * memory_ + value;
    weight_ = weight_ * memory_ + 1;
  }
  [[nodiscard]] double value() const { return weight_ == 0 ? 0 : total_ / weight_; }

 private:
  double memory_;
  double total_ = 0;
  double weight_ = 0;
};

/// The deviation of ordinary errors. A large error counts for no more than the series' habit, and a gross one is an
/// incident, not noise. A spell of unrest raises it for as long as the spell lasts.
double current_noise(const Values& errors, double least_noise) {
  Values sizes = errors;
  for (double& size : sizes) size = std::abs(size);
  const double rough = std::max(least_noise, robust_deviation(sizes));
  const double habit = std::clamp(habitual_excursion(sizes, 1, rough) / rough, tuning::k_gate, tuning::k_clip);
  FadingMean usual{tuning::k_memory};
  FadingMean recent{tuning::k_recent_memory};
  for (const double size : sizes) {
    const double counted = size / rough > tuning::k_gross ? tuning::k_gate : size / rough;
    usual.add(std::pow(std::min(counted, habit), 2));
    recent.add(std::pow(std::min(counted, tuning::k_clip), 2));
  }
  return std::max(least_noise, rough * std::sqrt(std::max(usual.value(), recent.value() - usual.value())));
}

Band calibrate(const Level& level, const Seasons& seasons, double least_noise) {
  const auto count = static_cast<double>(level.errors.size());
  const double fitted = std::min(seasons.fitted, count / 2);
  const double noise = current_noise(level.errors, least_noise);
  // As with Student's t, a deviation that rests on few errors needs a wider band for the same rate of false alarms.
  const double few = noise > tuning::k_near_floor * least_noise ? 1 + 4 / (count - fitted) : 1;
  const double reach = tuning::k_width * few * noise * std::sqrt((count + fitted) / (count - fitted) + level.settling);
  const auto side = [&](double sign) {
    const double excess = habitual_excursion(level.errors, sign, noise) - tuning::k_normal_peak * noise;
    return std::clamp(reach + tuning::k_tail_margin * excess, reach, tuning::k_tail_cap * reach);
  };
  return {side(-1), side(1)};
}

/// How far the point nearest to `time` lay from the same weekday in the weeks around it, or nothing.
std::optional<double> past_excursion(Points history, Timestamp time, Millis step, const Scale& scale) {
  const auto at = [&](Timestamp wanted) {
    const auto found = std::ranges::lower_bound(history, wanted - step / 2, {}, &Point::time);
    return found != history.end() && found->time < wanted + step / 2 ? scale.to(found->value) : k_no_value;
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
    if (!options.holidays.contains(chrono::floor<chrono::days>(options.zone.wall(day)))) continue;
    if (const auto excursion = past_excursion(history, day, step, scale)) excursions.push_back(*excursion);
  }
  return excursions;
}

}  // namespace

Millis usual_step(Points points) {
  Values gaps;
  for (std::size_t i = points.size() - std::min<std::size_t>(points.size() - 1, 60); i < points.size(); ++i) {
    if (points[i].time > points[i - 1].time)
      gaps.push_back(static_cast<double>((points[i].time - points[i - 1].time).count()));
  }
  return gaps.empty() ? k_day : Millis{std::llround(median(std::move(gaps)))};
}

Judgement forecast(Points history, Point candidate, const AutoOptions& options) {
  const Millis step = usual_step(history);
  const Points recent = recent_points(history, step);
  Values raw(recent.size());
  std::ranges::transform(recent, raw.begin(), &Point::value);
  const Scale scale{raw, candidate.value};
  Sample sample = take_sample(recent, candidate.time, step, scale, options);
  if (sample.values.size() < k_fewest_points) return {};
  const Seasons seasons = learn_seasons(sample.times, sample.values, step, scale.least_noise());
  for (std::size_t i = 0; i < sample.values.size(); ++i) sample.values[i] -= seasons.effects[i];
  const Level level = follow_level(sample.values, sample.gaps, scale.least_noise());
  const Band band = calibrate(level, seasons, scale.least_noise());

  const double expected = level.next + seasons.effects.back();
  const double value = scale.to(candidate.value);
  double lower = expected - options.widening * band.below;
  double upper = expected + options.widening * band.above;
  if (scale.is_never_empty() && expected > scale.to(1)) lower = std::max(lower, scale.to(1));
  // A rush of visits or orders ebbs over days. Its first night is news; that it is then ebbing is not.
  const double rush = level.errors.back();
  if (rush > band.above && value > upper) upper = std::max(upper, expected + tuning::k_afterglow * rush);

  Values others = seasons.also_normal;
  if (level.former) others.push_back(*level.former - level.next);
  for (const int days : {364, 365, 366}) {  // A year ago, by weekday and by date.
    const Timestamp then = candidate.time - days * k_day;
    if (step > k_day * 2 || then < history[0].time ||
        (days != 364 && options.zone.format(then, "%d") != options.zone.format(candidate.time, "%d")))
      continue;
    if (const auto excursion = past_excursion(history, then, step, scale)) others.push_back(*excursion);
  }
  double shift = 0;
  for (const double other : others) {
    const bool fits = value >= lower + other && value <= upper + other && !scale.is_void(value);
    if (fits && outcome_of(value - shift, lower, upper) == Outcome::anomalous) shift = other;
  }
  lower += shift;
  upper += shift;

  std::string when = seasons.when;
  if (options.holidays.contains(chrono::floor<chrono::days>(sample.times.back()))) {
    // Anything from a busy day to the quietest day of the week, or to an earlier holiday, and with twice the margin.
    Values usual = holiday_excursions(history, candidate.time, step, scale, options);
    usual.insert(usual.end(),
                 {0, seasons.lowest - seasons.effects.back(), scale.to(scale.from(expected) / 2) - expected});
    lower = std::min(lower, expected + std::ranges::min(usual) - 2 * options.widening * band.below);
    upper = std::max(upper, expected + std::ranges::max(usual) + 2 * options.widening * band.above);
    when = "on a holiday";
  }
  const auto [least, most] = scale.range(lower, upper, candidate.value);
  return {{outcome_of(value, lower, upper), least, most, scale.from(expected + shift)}, when};
}

}  // namespace tidemark
