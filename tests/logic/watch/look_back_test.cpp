#include "logic/watch/past/look_back.hpp"

#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

/// Of a table with ten rows in each period from 10,000 to the night's, but for one that has `odd_rows`.
LookBack seen_on(std::int64_t night, std::int64_t odd_period, double odd_rows) {
  constexpr std::int64_t k_first_period = 10'000;
  LookBack seen{.cohorts = cohorts_of(night, 0, k_any_age), .oldest_age = static_cast<int>(night - k_first_period)};
  for (Cohort& cohort : seen.cohorts) {
    for (int age = cohort.youngest; age <= std::min(cohort.oldest, seen.oldest_age); ++age)
      cohort.rows += night - age == odd_period ? odd_rows : 10;
  }
  return seen;
}

TEST_CASE("rows that any period loses between any two nights are counted exactly", "[watch]") {
  check_property([] {
    const std::int64_t first = any::integer(10'002, 16'000);
    const std::int64_t second = first + any::integer(1, 60);
    const std::int64_t period = any::integer(10'001, first);
    const auto left = static_cast<double>(any::integer(0, 10));
    const LookBack before = seen_on(first, period, 10);
    const LookBack after = seen_on(second, period, left);
    double lost = 0;
    double compared = 0;
    for (const Movement& one : Restatement{{&before, first}, {&after, second}}.lost()) {
      lost += one.least;
      compared += one.first <= period && period <= one.last ? 1 : 0;
    }
    return after.cohorts.size() < 50 && (compared == 1 || second - first > 1) && lost == compared * (10 - left);
  });
}

}  // namespace
}  // namespace tidemark
