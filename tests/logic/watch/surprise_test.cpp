#include <cmath>
#include <random>

#include "logic/watch/surprise.hpp"
#include "logic/watch/watch.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

/// The last value is tonight's.
double score_of(const std::vector<double>& values) {
  const Schedule schedule{.every = Duration{.days = 1}};
  std::vector<When> whens;
  whens.reserve(values.size());
  std::vector<Reading> readings;
  for (const double value : values) {
    whens.push_back(schedule.when(day(static_cast<int>(whens.size()))));
    readings.push_back({&whens.back(), value});
  }
  return level_surprise(Readings{readings}.first(readings.size() - 1), readings.back(), {std::identity{}, 0}).score;
}

TEST_CASE("noise is surprising no more often than its score claims", "[watch]") {
  const std::size_t nights = GENERATE(8, 29, 92);
  const bool walks = GENERATE(false, true);
  std::mt19937 random{static_cast<unsigned>(nights)};
  std::normal_distribution noise;
  int surprises = 0;
  for (int series = 0; series < 2000; ++series) {
    std::vector<double> values{0};
    while (values.size() < nights) values.push_back((walks ? values.back() : 0) + noise(random));
    surprises += score_of(values) > 2 ? 1 : 0;
  }
  CAPTURE(nights, walks);
  CHECK(surprises <= 29);  // One in a hundred, and twice the standard error of that count.
}

TEST_CASE("any change of what never changed is certain", "[watch]") {
  CHECK(score_of({5, 5, 5, 5, 5, 5, 5, 5, 5}) == 0);
  CHECK(score_of({5, 5, 5, 5, 5, 5, 5, 5, -999}) > k_certain - 1);
}

TEST_CASE("a score is finite, and grows with the distance from all that was seen", "[watch]") {
  check_property([] {
    std::vector<double> values(any::size(7, 40));
    for (double& value : values) value = static_cast<double>(any::integer(-50, 50));
    values.push_back(400);
    const double near_score = score_of(values);
    values.back() = 40'000;
    return std::isfinite(near_score) && near_score >= 0 && score_of(values) >= near_score && score_of(values) > 3;
  });
}

}  // namespace
}  // namespace tidemark
