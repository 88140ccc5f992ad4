#include <cmath>

#include "support/made_up_series.hpp"

namespace tidemark {
namespace {

/// The runs that fail, when each is judged by those before it.
std::vector<int> failed_runs(const std::vector<Point>& series, const std::string& spec = "change_point") {
  const Strategy strategy{spec};
  std::vector<int> found;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (strategy.judge(std::span{series}.first(i), series[i]).outcome == Outcome::anomalous)
      found.push_back(static_cast<int>(i));
  }
  return found;
}

TEST_CASE("change_point finds when and how far the level moved, and says so once", "[strategy]") {
  const Sandbox sandbox;
  std::vector<double> values(60);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = (i < 40 ? 100 : 130) + static_cast<double>(i * i % 5) - 2;
  values[15] = 400;  // A spike is no level.
  record_days("m", 0, values);
  must({"record", "--metric", "m", "--value", "128", "--at", date(40), "--label", "commit=c0ffee"});
  const Ran whole = cli({"detect", "--strategy", "change_point"});
  CHECK(whole.each("anomalies", "time") == iso_time(day(40)));
  CHECK_SAYS(whole.said, "to 130 (+");
  CHECK_SAYS(whole.said, "commit=c0ffee");
  const Ran nightly = cli({"detect", "--strategy", "change_point", "--replay"});
  REQUIRE(nightly.json["anomalies"].list().size() == 1);
  CHECK_SAYS(nightly.said, "shifted on " + date(40));
  CHECK_SAYS(nightly.said, "commit=c0ffee");
}

TEST_CASE("change_point takes no trend or season for a shift, and still finds one on top of it", "[strategy]") {
  struct Case {
    std::string why;
    std::function<double(int)> shape;
  };
  const Case row = GENERATE(values<Case>({
      {"noise", [](int /*i*/) { return 0; }},
      {"a slight trend", [](int i) { return i / 20.0; }},
      {"a steep fall", [](int i) { return -5 * i; }},
      {"weekends", [](int i) { return i % 7 > 4 ? -30 : 0; }},
      {"a wave", [](int i) { return 3 * std::sin(i * std::acos(-1) / 6); }},
  }));
  CAPTURE(row.why);
  CHECK(failed_runs(series_of(90, [&](int i) { return 500 + row.shape(i) + noise(i); })).empty());
  const std::vector<Point> shifted =
      series_of(90, [&](int i) { return 500 + row.shape(i) + noise(i) + (i >= 60 ? 12 : 0); });
  CHECK(alarms(shifted, "change_point") == std::vector{60});
  CHECK(failed_runs(shifted).size() == 1);
}

TEST_CASE("a small shift, whose date stays in doubt, fails once", "[strategy]") {
  const int seed = GENERATE(0, 1000, 2000, 3000);
  CHECK(failed_runs(series_of(120, [=](int i) { return 100 + noise(seed + i) + (i >= 40 ? 1.2 : 0); })).size() == 1);
}

TEST_CASE("each of two shifts fails, unless the direction is not watched", "[strategy]") {
  const std::vector<Point> series = series_of(80, [](int i) {
    return noise(i) + (i < 20 ? 100 : i < 40 ? 110 : i < 60 ? 130 : 100);
  });
  CHECK(failed_runs(series) == std::vector{22, 42, 62});
  CHECK(failed_runs(series, "change_point(direction=up)") == std::vector{22, 42});
  CHECK(alarms(series, "change_point(direction=down)") == std::vector{60});
}

TEST_CASE("a flight of steps is no trend", "[strategy]") {
  const std::vector<Point> stairs =
      series_of(140, [](int i) { return 100 + 8 * std::floor(i / 25.0 + 0.2 * std::sin(i / 11.0)) + noise(i); });
  CHECK(alarms(stairs, "change_point").size() == 5);
  CHECK(failed_runs(stairs).size() == 5);
}

TEST_CASE("series without noise have their steps, and no others", "[strategy]") {
  CHECK(alarms(series_of(50, [](int i) { return 0.1 * i + 1e6; }), "change_point").empty());
  CHECK(alarms(series_of(50, [](int /*i*/) { return 0; }), "change_point").empty());
  CHECK(alarms(series_of(50, [](int i) { return i < 30 ? 0 : 1; }), "change_point") == std::vector{30});
}

TEST_CASE("a coarse timer's flicker is no shift, and a huge spike hides none", "[strategy]") {
  CHECK(failed_runs(series_of(100, [](int i) { return noise(i) > 0.8 ? 11 : 10; })).empty());
  CHECK(alarms(series_of(60, [](int i) { return i == 9   ? 900
                                                : i < 40 ? 10
                                                         : 12; }), "change_point") ==
        std::vector{40});
}

TEST_CASE("a shift within the tolerance passes", "[strategy]") {
  const Sandbox sandbox;
  record_days("m", 0, values_in(series_of(23, [](int i) { return (i < 20 ? 1000 : 1030) + noise(i); })));
  const auto [tolerance, status] = GENERATE(table<std::string, std::string>({{"0.05", "pass"}, {"0.02", "fail"}}));
  write("s.yaml", "checks: [{metric: m, anomaly: change_point, tolerance: {relative: " + tolerance + "}}]");
  CHECK(cli({"verify", "s.yaml", "--at", date(22)}).each("checks", "status") == status);
}

}  // namespace
}  // namespace tidemark
