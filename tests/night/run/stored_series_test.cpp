#include "support/fixtures.hpp"

namespace tidemark {
namespace {

std::string minute(int number) { return iso_time(day(0) + std::chrono::minutes{number}); }

Ran run_at(const std::string& time) { return cli({"verify", "s.yaml", "--at", time}); }

TEST_CASE("a suite without a source judges every point since its last run", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m, expect: '< 10'}]");
  record_days("m", 0, {50, 1, 20, 1, 1});
  CHECK(run_at(date(1)).code == 0);
  for (int round = 0; round < 2; ++round) {  // A re-run judges the same range.
    const Ran ran = run_at(date(3));
    CHECK(ran.code == 1);
    CHECK(ran.each("checks", "time") == iso_time(day(2)));
  }
  CHECK(run_at(date(4)).code == 0);
  CHECK_SAYS(run_at(date(6)).said, "no new point");
  record_days("m", 5, {30});  // It arrives after the run that should have seen it.
  CHECK(run_at(date(7)).each("checks", "value") == "30");
}

TEST_CASE("a new series is judged from the check's previous run on", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m, expect: '< 10'}]");
  record_days("m", 0, {1, 1, 1}, {"--tag", "host=a"});
  run_at(date(0));
  record_days("m", 1, {99, 1}, {"--tag", "host=b"});
  CHECK(run_at(date(2)).each("checks", "status") == "pass fail");
}

TEST_CASE("an alarm about missing data outlives pruning, and ends with a late point", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m, max_age: 2d}]");
  record_days("m", 0, {1, 1});
  CHECK(run_at(date(9)).code == 1);
  must({"repo", "prune", "--older-than", date(5)});
  CHECK(run_at(date(10)).code == 1);
  record_days("m", 9, {1});
  CHECK(run_at(date(11)).code == 0);
  CHECK(must({"history", "--events"}).each("events", "status") == "problem problem ok");
}

TEST_CASE("max_age allows a gap, in which a failure stays one", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "max_age: 26h\nchecks: [{metric: m, expect: '< 10'}]");
  const double value = GENERATE(1, 20);
  record_days("m", 0, {value});
  run_at(date(0));
  CHECK(run_at(date(1)).code == (value < 10 ? 0 : 1));
  CHECK_SAYS(run_at(date(2)).said, "max_age is 1d 2h");
}

TEST_CASE("no series is an error, also when all are retired", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m, expect: '< 10'}]");
  CHECK(run_at(date(0)).code == 3);
  record_days("m", 0, {1});
  must({"mark", "retire"});
  CHECK(run_at(date(0)).code == 3);
}

TEST_CASE("one run and many give the same events", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", R"(span: 1d
max_age: 1h
checks:
  - {metric: m, judge: {rule: "avg(#3) > 6", kind: gauge, max_step: 4, min_interval: 2m}}
  - {metric: m, judge: {rule: "all(#2) > 0", kind: counter}}
  - {metric: m, window: {op: ">", threshold: 7, period: 5, count: 2, confirm: 2, silence_period: 3}}
  - {metric: m, expect: "< 10"}
  - {metric: m, all_of: [{judge: "max(#2) > 8"}, {window: {op: ">", threshold: 5, period: 3, count: 2}}]}
)");
  std::string rows = "time,value\n";
  for (int i = 0; i < 120; ++i) {
    if (i % 13 != 5 && (i < 60 || i > 75)) rows += minute(i) + "," + std::to_string((i * i / 7 + i) % 11) + "\n";
  }
  write("m.csv", rows);
  const std::string repository = GENERATE("many.db", "many.json");
  for (const std::string& each : {std::string{"one.db"}, repository})
    must({"record", "m.csv", "--metric", "m", "--repo", each});
  cli({"verify", "s.yaml", "--at", minute(119), "--repo", "one.db"});
  for (int i = 4; i < 120; i += 5) {
    for (int round = 0; round < (i % 4 == 0 ? 2 : 1); ++round)
      cli({"verify", "s.yaml", "--at", minute(i), "--repo", repository});
  }
  const Node once = must({"history", "--events", "--repo", "one.db"}).json;
  CHECK(once["events"].list().size() > 40);
  CHECK(must({"history", "--events", "--repo", repository}).json == once);
}

TEST_CASE("silence holds back events, not failures", "[run]") {
  const Sandbox sandbox;
  write("s.yaml",
        "checks: [{metric: m, judge: {rule: 'all(#1) > 1', max_step: 1}}, {metric: m, window: {op: '>', threshold: 1, "
        "step: 1d, silence_period: 9}}]");
  record_days("m", 0, {5, 5, 5, 0});
  for (int i = 0; i < 3; ++i) CHECK(run_at(date(i)).each("checks", "status") == "fail fail");
  run_at(date(3));
  CHECK(must({"history", "--events"}).each("events", "status") == "problem problem ok ok");
  CHECK(must({"history", "--events", "--from", date(1)}).each("events", "status") == "ok ok");
}

TEST_CASE("joins pair series by their shared tags", "[run]") {
  const Sandbox sandbox;
  write("m.csv", "metric,value,host,disk\ncpu,95,a,\ncpu,95,b,\ncpu,95,c,\nio,90,a,1\nio,10,a,2\nio,10,b,1\n");
  must({"record", "m.csv", "--at", date(0)});
  const auto [key, statuses] = GENERATE(
      table<std::string, std::string>({{"all_of", "fail pass pass error"}, {"any_of", "fail fail fail error"}}));
  write("s.yaml",
        "checks: [{" + key + ": [{metric: cpu, judge: 'all(#1) > 90'}, {metric: io, judge: 'all(#1) > 50'}]}]");
  const Ran ran = run_at(date(0));
  CHECK(ran.each("checks", "tags") ==
        R"({"disk":"1","host":"a"} {"disk":"1","host":"b"} {"disk":"2","host":"a"} {"host":"c"})");
  CHECK(ran.each("checks", "status") == statuses);
  record_days("cpu", 1, {5}, {"--tag", "host=b"});
  CHECK(run_at(date(1)).item("checks", 1)["status"] == "fail");  // A calm cpu does not outvote the missing io.
}

}  // namespace
}  // namespace tidemark
