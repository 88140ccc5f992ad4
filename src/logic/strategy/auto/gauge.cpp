#include "logic/strategy/auto/gauge.hpp"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::size_t k_peaks_kept = 8;  // Two are used. The others stand in when those are forgotten.
constexpr double k_fewest_to_gauge = 20;
constexpr double k_deviation_by_mean_distance = 1.25;  // For normal noise.

}  // namespace

void Gauge::Peaks::close_spell(Timestamp time, double count) {
  std::erase_if(highest_, [&](const Peak& peak) {
    return time - peak.time > tuning::k_peak_weeks * 7 * k_day && count - peak.count > tuning::k_peak_points;
  });
  const auto place = std::ranges::find_if(highest_, [&](const Peak& peak) { return peak.height <= open_; });
  highest_.insert(place, {open_, time, count});
  if (highest_.size() > k_peaks_kept) highest_.pop_back();
  open_ = -k_infinity;
}

double Gauge::Peaks::habit(double centre) const {
  if (highest_.empty()) return 0;
  const double first = std::max(0.0, highest_[0].height - centre);
  if (highest_.size() == 1) return first;
  const double second = std::max(0.0, highest_[1].height - centre);
  return std::min((first + second) / 2, tuning::k_lone_peak * second);
}

Span Gauge::usual(Reach floor, double widening) const {
  const double count = centre_.count();
  if (count < std::max(k_fewest_to_gauge, 4 * horizon_)) return {};
  const double few = 1 + 3 * horizon_ / count;
  const double by_spread = tuning::k_dense_width * k_deviation_by_mean_distance * spread_.value();
  const double calming = 1 / std::sqrt(horizon_);
  const auto reach = [&](double habit, double least) {
    return widening * std::max(tuning::k_beyond_habit * habit, few * std::max(by_spread, calming * least));
  };
  const Span limits{centre() - reach(below_.habit(-centre()), floor.below),
                    centre() + reach(above_.habit(centre()), floor.above)};
  // The value that would carry the mean to a limit. One that is itself inside the limits is never to blame.
  const auto carrying_to = [&](double limit) { return calm_.value() + (limit - calm_.value()) * horizon_; };
  return {std::min(limits.lower, carrying_to(limits.lower)), std::max(limits.upper, carrying_to(limits.upper))};
}

void Gauge::learn(Point signal, double calmed, Reach floor, double widening) {
  const bool was_news = !usual(floor, widening).contains(signal.value);
  const Timestamp time = signal.time;
  follow(signal.value, calmed);
  const double value = smooth_.value();
  double distance = centre_.count() == 0 ? 0 : value - centre();
  if (const double most = tuning::k_dense_clip * spread_.value(); was_news)
    distance = std::clamp(distance, -most, most);
  spread_.add(std::abs(distance));
  centre_.add(centre_.count() == 0 ? value : centre() + distance);

  above_.see(value);
  below_.see(-value);
  if (was_news && !spell_has_news_) spell_ = {};  // Or the incident would be cut in two, and count twice.
  spell_has_news_ = spell_has_news_ || was_news;
  spell_.add(time);
  if (!spell_.is_over() || spell_.points() < 2 * horizon_) return;
  above_.close_spell(time, centre_.count());
  below_.close_spell(time, centre_.count());
  spell_ = {};
  spell_has_news_ = false;
}

Span Gauges::usual(Gauge::Reach floor, double widening) const {
  Span span = of_points_.usual(floor, widening);
  for (const Gauge& gauge : of_means_) span.narrow_to(gauge.usual(floor, widening));
  return span;
}

/// A spike has had its alarm. Left in a mean, it would raise more for the ordinary points that follow it.
double Gauges::without_spike(double signal, Gauge::Reach floor, double widening) {
  const Span usual = of_points_.usual(floor, widening);
  points_out_ = usual.contains(signal) ? 0 : points_out_ + 1;
  return points_out_ <= tuning::k_spike_points ? std::clamp(signal, usual.lower, usual.upper) : signal;
}

void Gauges::follow(double signal, Gauge::Reach floor, double widening) {
  const double calmed = without_spike(signal, floor, widening);
  for (Gauge& gauge : of_means_) gauge.follow(signal, calmed);
  of_points_.follow(signal, signal);
}

void Gauges::learn(Point signal, Gauge::Reach floor, double widening) {
  const double calmed = without_spike(signal.value, floor, widening);
  for (Gauge& gauge : of_means_) gauge.learn(signal, calmed, floor, widening);
  of_points_.learn(signal, signal.value, floor, widening);
}

}  // namespace tidemark
