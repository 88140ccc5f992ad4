#include <cmath>

#include "support/made_up_series.hpp"

namespace tidemark {
namespace {

TEST_CASE("a typo in a running total fails its own night alone", "[auto]") {
  const double factor = GENERATE(10.0, 0.1);
  const int night = GENERATE(27, 28, 40);  // The second is the last day of a month.
  const auto total = [=, sum = 1e5](int i) mutable {
    sum += std::round(1000 + 40 * noise(i));
    return i == night ? std::round(sum * factor) : sum;
  };
  CHECK(alarms(series_of(50, total)) == std::vector{night});
}

TEST_CASE("a share that creeps up is no running total, and its band ends at 1", "[auto]") {
  const std::vector<Point> share = series_of(30, [](int i) { return 1 - 200 / (3000 + 5 * i + noise(i)); });
  const Verdict verdict = Strategy{"auto"}.judge(share, {day(30), share.back().value});
  CHECK(verdict.outcome == Outcome::normal);
  const Verdict wide =
      Strategy{"auto"}.judge(series_of(12, [](int i) { return 0.5 + 0.45 * noise(i); }), {day(12), 0.5});
  CHECK(wide.lower >= 0);
  CHECK(wide.upper == 1);
}

TEST_CASE("a counter may start again, if its file or its check says that it is one", "[auto]") {
  const Sandbox sandbox;
  std::string lines;
  std::string pushes;
  double count = 0;
  for (int i = 0; i < 90; ++i) {
    count = (i == 60 ? 0 : count) + (i == 80 ? 9000 : std::round(600 + 40 * noise(i)));
    const std::string time = std::to_string(to_millis(day(0)) / 1000 + 60L * i);
    lines += "hits_total " + exact_number(count) + " " + time + "\n";
    pushes += R"({"metric": "hits_total", "counterType": "COUNTER", "timestamp": )" + time + R"(, "value": )" +
              exact_number(count) + "}\n";
  }
  write("plain.prom", lines);
  write("declared.prom", "# TYPE hits counter\n" + lines);
  write("falcon.json", pushes);
  const std::string rush = iso_time(day(0) + std::chrono::minutes{80});
  const auto first_found = [](const Names& words) { return cli(words).item("anomalies")["time"].text(); };
  CHECK(first_found({"detect", "plain.prom", "--strategy", "auto"}) < rush);
  CHECK(first_found({"detect", "plain.prom", "--strategy", "auto(counter=true)"}) == rush);
  CHECK(first_found({"detect", "declared.prom", "--strategy", "auto", "--replay"}) == rush);
  CHECK(first_found({"detect", "falcon.json", "--strategy", "auto"}) == rush);
  const std::string repository = GENERATE("r.db", "r.json");
  must({"record", "declared.prom", "--repo", repository});
  CHECK(first_found({"detect", "--repo", repository, "--strategy", "auto", "--replay"}) == rush);
}

}  // namespace
}  // namespace tidemark
