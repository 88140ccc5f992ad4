#include "strategy/auto/options.hpp"

#include <cmath>

#include "strategy/robust.hpp"

namespace tidemark {

void warn_of_shift(Judgement& judgement, Timestamp began, const Verdict& before, const Zone& zone) {
  judgement = {{Outcome::normal, before.lower, before.upper, before.expected},
               judgement.when + (judgement.when.empty() ? "" : ", ") + "as before the shift on " + zone.brief(began)};
  judgement.is_warning = true;
  judgement.began = began;
}

Millis usual_step(Points points) {
  Values gaps;
  gaps.reserve(60);
  for (std::size_t i = points.size() - std::min<std::size_t>(points.size() - 1, 60); i < points.size(); ++i) {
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
