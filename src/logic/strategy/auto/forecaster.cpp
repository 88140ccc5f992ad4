#include "logic/strategy/auto/forecaster.hpp"

#include "logic/strategy/auto/forecast.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_fewest_dense_points = 24;

}  // namespace

bool Bookmark::is_lost_in(Points history) {
  if (first_ == history[0].time && read_ <= history.size()) return false;
  first_ = history[0].time;
  read_ = 0;
  return true;
}

Judgement Forecaster::judge(Points history, Millis step, Point candidate) {
  if (!is_dense(step) || history.size() < k_fewest_dense_points) return forecast(history, step, candidate, options_);
  if (bookmark_.is_lost_in(history)) dense_.emplace(options_);
  for (const Point& point : bookmark_.take_new(history)) dense_->learn(point);
  return dense_->judge(candidate);
}

}  // namespace tidemark
