#include <cmath>

#include "support/made_up_series.hpp"

namespace tidemark {
namespace {

constexpr Millis k_five_minutes = std::chrono::minutes{5};
constexpr int k_a_day = 288;

double server(int i) { return 10 + noise(i); }

TEST_CASE("auto learns a nightly job that wanders, and no other time is excused by it", "[auto]") {
  constexpr int k_at_noon = 9 * k_a_day + 144;
  const auto with_job = [](int i) {
    const bool runs = i % k_a_day == 36 + i / k_a_day * 5 % 7;
    return server(i) + (runs || i == k_at_noon ? 80 : 0);
  };
  const std::vector<int> found = alarms(series_of(10 * k_a_day, with_job, k_five_minutes), "auto", 4UL * k_a_day);
  REQUIRE_FALSE(found.empty());
  CHECK(found.front() == k_at_noon);
  CHECK(found.back() < k_at_noon + 12);
}

TEST_CASE("auto learns that bursts are usual, but not one of ten times their size", "[auto]") {
  const auto bursts = [](int i) { return i == 1400 ? 50 : noise(i) > 0.93 ? 4 + noise(i + 1) : 0; };
  const std::vector<int> found = alarms(series_of(1401, bursts, k_five_minutes), "auto", 3UL * k_a_day);
  CHECK(found == std::vector{1400});
}

TEST_CASE("an idle series is not expected to stay at the mean of its first burst", "[auto]") {
  CHECK(alarms(series_of(
                   200, [](int i) { return i == 11 ? 0.3 : 0; }, k_five_minutes),
               "auto", 12)
            .empty());
}

TEST_CASE("auto learns the weekend of hourly data, and misses it on a Wednesday", "[auto]") {
  constexpr int k_wednesday = 4 * 7 + 2;
  const auto traffic = [](int i) {
    const bool is_busy = i / 24 % 7 < 5 && i / 24 != k_wednesday && i % 24 >= 8 && i % 24 < 18;
    return (is_busy ? 1000 : 200) + 20 * noise(i);
  };
  const std::vector<int> found = alarms(series_of(35 * 24, traffic, std::chrono::hours{1}), "auto", 21UL * 24);
  REQUIRE_FALSE(found.empty());
  CHECK(found.front() / 24 == k_wednesday);
  CHECK(found.back() / 24 == k_wednesday);
}

TEST_CASE("a regular count of 1 that stays away fails", "[auto]") {
  const auto runs = [](int i) { return i % 6 == 2 && i != 182 ? 1 : 0; };
  CHECK(alarms(series_of(200, runs, std::chrono::hours{4}), "auto", 60) == std::vector{182});
  CHECK(alarms(series_of(80, [](int i) { return i % 7 == 2 && i != 65 ? 1 : 0; }), "auto", 30) == std::vector{65});
}

TEST_CASE("in dense data, ordinary points do not fail for what came before them", "[auto]") {
  struct Case {
    std::string why;
    std::function<double(int)> value;
    std::vector<int> expected;
  };
  const Case row = GENERATE(values<Case>({
      {"a huge spike", [](int i) { return i == 700 ? 1e6 : server(i); }, {700}},
      {"the first of some rare errors", [](int i) { return i % 170 == 169 ? 1 : 0; }, {}},
      {"steady growth", [](int i) { return 1000 * i + 600 * noise(i); }, {}},
  }));
  CAPTURE(row.why);
  CHECK(alarms(series_of(5 * k_a_day, row.value, k_five_minutes), "auto", 30) == row.expected);
}

TEST_CASE("in dense data a shift fails for one spell, and an outage for as long as it lasts", "[auto]") {
  CHECK(alarms(series_of(
                   1500, [](int i) { return server(i) * (i < 900 ? 10 : 5); }, k_five_minutes),
               "auto", 300)
            .size() == 72);
  CHECK(alarms(series_of(
                   1500, [](int i) { return i < 900 ? server(i) : 0; }, k_five_minutes),
               "auto", 300)
            .size() == 600);
}

TEST_CASE("undoing an improvement is no recovery", "[auto]") {
  const Millis step = GENERATE(Millis{std::chrono::hours{4}}, k_day);
  const int last = step == k_day ? 205 : 250;
  const auto seconds = [=](int i) { return (i < 200 || i == last ? 100 : 50) + noise(i); };
  CHECK(alarms(series_of(last + 1, seconds, step), "auto(direction=up)", 100) == std::vector{last});
}

TEST_CASE("a replay says of each point what a fresh start says", "[auto]") {
  const Millis step = GENERATE(Millis{std::chrono::hours{1}}, k_day);
  const bool is_total = GENERATE(false, true);
  const auto value = [is_total, total = 0.0](int i) mutable {
    const double usual = 100 + 30 * std::sin(i * 0.2618) + 3 * noise(i) + (i > 150 ? 200 : 0);
    total += usual;
    return (is_total ? total : usual) * (i == 120 ? 10 : 1);
  };
  const std::vector<Point> series = series_of(step == k_day ? 170 : 300, value, step);
  const Strategy strategy{"auto"};
  const std::vector<Verdict> replayed = strategy.detect(series, 0, series.size());
  CHECK(replayed[120].outcome == Outcome::anomalous);
  for (std::size_t i = 0; i<series.size(); i += i> 115 && i < 160 ? 1 : 13) {
    CAPTURE(step.count(), is_total, i);
    const Verdict fresh = strategy.judge(std::span{series}.first(i), series[i]);
    REQUIRE(fresh.outcome == replayed[i].outcome);
    REQUIRE(fresh.lower == replayed[i].lower);
    REQUIRE(fresh.upper == replayed[i].upper);
  }
}

}  // namespace
}  // namespace tidemark
