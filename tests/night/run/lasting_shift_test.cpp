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

TEST_CASE_METHOD(HalfLoads, "a lasting shift fails, then warns with its date for 14 days, as one incident", "[auto]") {
  CHECK(statuses(39, 44) == "pfffww");
  const Ran warned = night(45);
  CHECK_SAYS(warned.item("checks")["message"].text(), "as before the shift on " + date(40));
  CHECK(warned.each("incidents", "state") == "ongoing");
  CHECK(warned.each("incidents", "since") == iso_time(day(40)));
  CHECK(statuses(46, 55) == "wwwwwwwwpp");
  CHECK(cli({"detect", "--strategy", "auto", "--replay"}).json["anomalies"].list().size() == 3);
}

TEST_CASE_METHOD(HalfLoads, "a baseline at its start ends the warning", "[auto]") {
  CHECK(statuses(40, 49) == "fffwwwwwww");
  CHECK_SAYS(night(49).said, "--at " + iso_time(day(40)));
  must({"mark", "baseline", "--metric", "rows", "--at", date(40)});
  CHECK(statuses(50, 51) == "pp");
}

TEST_CASE_METHOD(HalfLoads, "an acknowledgement lasts from the failures into the warnings", "[auto]") {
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
