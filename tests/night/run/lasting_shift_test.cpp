#include "support/made_up_series.hpp"

namespace tidemark {
namespace {

/// A load that is half full from day 40 on.
class HalfLoads {
 public:
  HalfLoads() {
    record_days("rows", 0,
                values_in(series_of(60, [](int i) { return (i < 40 ? 1000 : 500) * (1 + 0.02 * noise(i)); })));
    write("s.yaml", "checks: [{metric: rows, anomaly: auto}]");
  }

  static Ran night(int number) { return cli({"verify", "s.yaml", "--at", date(number)}); }
  static std::string statuses(int first, int last) {
    std::string initials;
    for (int number = first; number <= last; ++number) initials += night(number).each("checks", "status").at(0);
    return initials;
  }

 private:
  Sandbox sandbox_;
};

TEST_CASE_METHOD(HalfLoads, "a lasting shift fails for three nights, and its incident then settles", "[auto]") {
  CHECK(statuses(39, 42) == "pfff");
  const Ran settled = night(43);
  CHECK_SAYS(settled.item("checks")["message"].text(),
             "as before the shift on " + date(40) + "; that is the new normal");
  CHECK(settled.each("resolved", "state") == "settled");
  CHECK(settled.each("resolved", "since") == iso_time(day(40)));
  CHECK(statuses(44, 55) == "pppppppppppp");
  CHECK(cli({"detect", "--strategy", "auto", "--replay"}).json["anomalies"].list().size() == 3);
}

TEST_CASE_METHOD(HalfLoads, "an accepted level is judged from the next night on", "[auto]") {
  must({"accept", night(40).each("incidents", "id"), "--suite", "s.yaml"});
  CHECK(statuses(41, 41) == "p");
  must({"record", "--metric", "rows", "--value", "700", "--at", date(42)});
  CHECK(statuses(42, 42) == "f");
}

TEST_CASE("half of a table's rows lost is no new level to auto", "[auto]") {
  const Sandbox sandbox;
  record_days("size", 0,
              values_in(series_of(70, [](int i) { return (i < 40 || i == 69 ? 1000 : 450) * (1 + 0.02 * noise(i)); })));
  write("s.yaml", "checks: [{metric: size, anomaly: auto}]");
  for (int number = 40; number < 69; ++number) REQUIRE(cli({"verify", "s.yaml", "--at", date(number)}).code == 1);
  CHECK(cli({"verify", "s.yaml", "--at", date(69)}).code == 0);
}

TEST_CASE_METHOD(HalfLoads, "an acknowledged shift does not settle, and warns", "[auto]") {
  must({"ack", night(40).each("incidents", "id"), "--suite", "s.yaml"});
  CHECK(statuses(41, 44) == "ffww");
  CHECK(cli({"verify", "s.yaml", "--at", date(45), "--fail-on", "warn"}).code == 0);
}

TEST_CASE("a shift in minutes is still a warning a day later", "[auto]") {
  const Sandbox sandbox;
  std::string rows = "time,value\n";
  for (const Point& point : series_of(
           1000, [](int i) { return (i < 600 ? 50 : 80) + noise(i); }, std::chrono::minutes{5}))
    rows += iso_time(point.time) + "," + exact_number(point.value) + "\n";
  write("m.csv", rows);
  must({"record", "m.csv", "--metric", "cpu"});
  write("s.yaml", "checks: [{metric: cpu, anomaly: auto}]");
  const Ran ran = cli({"verify", "s.yaml", "--at", iso_time(day(0) + 999 * std::chrono::minutes{5})});
  CHECK(ran.each("checks", "status") == "warn");
  CHECK_SAYS(ran.said, "shift on " + date(2) + " 02:00");
}

TEST_CASE("a series that stays silent is one incident", "[run]") {
  const Sandbox sandbox;
  record_days("m", 0, {1, 1});
  write("s.yaml", "checks: [{metric: m, expect: 1}]");
  must({"verify", "s.yaml", "--at", date(1)});
  CHECK(cli({"verify", "s.yaml", "--at", date(2)}).each("incidents", "state") == "new");
  CHECK(cli({"verify", "s.yaml", "--at", date(3)}).each("incidents", "state") == "ongoing");
}

TEST_CASE("a branch is judged by the same segment of main", "[run]") {
  const Sandbox sandbox;
  const bool is_measured = GENERATE(true, false);
  write("s.yaml", is_measured ? "source: d.csv\nchecks:\n"
                                "- {metric: mean(secs), by: [bench], anomaly: auto, history: {tags: {branch: main}}}\n"
                                "- {metric: mean(secs), anomaly: auto, history: {tags: {branch: main}}}\n"
                              : "checks: [{metric: secs, anomaly: auto, history: {tags: {branch: main}}}]");
  const auto run = [&](int number, const std::string& branch, double fast) {
    write("d.csv", "bench,secs\nfast," + exact_number(fast) + "\nslow," + exact_number(50 + noise(number)) + "\n");
    if (!is_measured) must({"record", "d.csv", "--at", date(number), "--tag", "branch=" + branch});
    return cli({"verify", "s.yaml", "--at", date(number), "--tag", "branch=" + branch});
  };
  for (int number = 0; number < 10; ++number) run(number, "main", 0.1 + 0.002 * noise(number));
  const Ran slower = run(10, "fix", 0.5);
  CHECK(slower.each("checks", "status") == (is_measured ? "fail pass pass" : "fail pass"));
  CHECK_FALSE(contains(slower.said, "mark baseline"));
  CHECK(slower.each("checks", "history_points") == (is_measured ? "10 10 10" : "10 10"));
}

}  // namespace
}  // namespace tidemark
