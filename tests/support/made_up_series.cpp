#include "support/made_up_series.hpp"

#include <algorithm>
#include <cmath>

namespace tidemark {

double noise(int i) { return std::fmod(std::abs(std::sin(i * 12.9898 + 1) * 43758.5453), 2) - 1; }

double weekly(int i) { return std::round((i % 7 > 4 ? 3000 : 10'000) * (1 + 0.03 * noise(i))); }

std::vector<Point> series_of(int count, const std::function<double(int)>& value, Millis step) {
  std::vector<Point> points;
  points.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) points.push_back({day(0) + i * step, value(i)});
  return points;
}

std::vector<double> values_in(const std::vector<Point>& series) {
  std::vector<double> values(series.size());
  std::ranges::transform(series, values.begin(), &Point::value);
  return values;
}

std::vector<int> alarms(const std::vector<Point>& series, const std::string& spec, std::size_t first) {
  std::vector<int> found;
  auto index = static_cast<int>(first);
  for (const Verdict& verdict : Strategy{spec}.detect(series, first, series.size())) {
    if (verdict.outcome == Outcome::anomalous) found.push_back(index);
    ++index;
  }
  return found;
}

}  // namespace tidemark
