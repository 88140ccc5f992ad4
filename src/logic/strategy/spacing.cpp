#include "logic/strategy/spacing.hpp"

#include <algorithm>
#include <cmath>

#include "logic/model/bounds.hpp"
#include "logic/strategy/robust.hpp"

namespace tidemark {

Millis usual_step(Points points) {
  constexpr std::size_t k_gaps = 60;
  Values gaps;
  gaps.reserve(k_gaps);
  for (std::size_t i = points.size() - std::min(points.size() - 1, k_gaps); i < points.size(); ++i) {
    if (points[i].time > points[i - 1].time)
      gaps.push_back(static_cast<double>((points[i].time - points[i - 1].time).count()));
  }
  return gaps.empty() ? k_day : Millis{std::llround(median(std::move(gaps)))};
}

double value_near(Points history, Timestamp time, Millis step) {
  const auto found = std::ranges::lower_bound(history, time - step / 2, {}, &Point::time);
  return found != history.end() && found->time < time + step / 2 ? found->value : k_no_value;
}

}  // namespace tidemark
