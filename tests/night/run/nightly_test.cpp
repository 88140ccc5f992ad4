#include "night/judge/check_context.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

void suite(const std::string& keys, const std::string& top = "") {
  write("s.yaml", top + "source: d.csv\nevery: 1d\nchecks:\n  - {metric: 'sum(v)', " + keys + "}\n");
}

Ran night(int number, const std::string& value, Names more = {}) {
  write("d.csv", "id,v\n1," + value + "\n");
  more.insert(more.begin(), {"verify", "s.yaml", "--at", date(number)});
  return cli(more);
}

TEST_CASE("a check learns, and then judges by strictly earlier points", "[run]") {
  const Sandbox sandbox;
  suite("anomaly: batch_normal");
  CHECK(night(0, "100").json["repository_created"] == true);
  CHECK_SAYS(night(1, "102").said, "1 of 5");
  CHECK(night(2, "98", {"--fail-on", "learning"}).code == 1);
  record_days("sum(v)", 3, {101, 99, 5000, 5000, 5000});  // Day 5 itself, and its future.
  const Ran ran = night(5, "5000");
  CHECK(ran.code == 1);
  CHECK(ran.item("checks")["history_points"] == 5);
  CHECK(near(ran.item("checks")["upper"].number(), 104.74341649025257));
}

TEST_CASE("the history keys choose what a value is judged by", "[run]") {
  const Sandbox sandbox;
  record_days("sum(v)", 0, {1, 2, 3, 4, 5, 6});
  record_days("sum(v)", 0, {7, 8}, {"--tag", "env=other"});
  const auto [keys, points] = GENERATE(table<std::string, int>({{"last: 2", 2},
                                                                {"from: 2025-03-05, to: 2025-03-07", 3},
                                                                {"from: 4d", 4},
                                                                {"to: 2d", 5},
                                                                {"tags: {}", 8},
                                                                {"tags: {env: other}", 2}}));
  suite("anomaly: batch_normal, history: {" + keys + "}");
  CHECK(night(6, "4").item("checks")["history_points"] == points);
}

TEST_CASE("failed and marked points leave the history", "[run]") {
  const Sandbox sandbox;
  suite(
      "anomaly: 'absolute_change(max_rate_decrease=-5, max_rate_increase=5)', history: {exclude_failed: true, last: "
      "1}");
  record_days("sum(v)", 0, {100});
  CHECK(night(1, "10").code == 1);
  const Ran again = night(2, "10");
  CHECK(again.code == 1);
  CHECK(night(3, "101").code == 0);
  must({"mark", "exclude", "--at", date(3)});
  CHECK(night(4, "106").code == 1);
  CHECK(must({"history", "--from", date(3), "--to", date(3)}).each("points", "marks") == R"(["exclude"])");
  must({"mark", "clear"});
  CHECK(night(4, "106").code == 0);
}

TEST_CASE("the command in a failure's message accepts it", "[run]") {
  const Sandbox sandbox;
  suite("anomaly: batch_normal, history: {min_points: 1}");
  record_days("sum(v)", 0, {100, 102, 98});
  const std::string message = night(3, "200").item("checks")["message"].text();
  must(split(replace_all(message.substr(message.find("mark baseline")), "'", ""), ' '));
  const Ran next = night(4, "200");
  CHECK(next.code == 0);
  CHECK(next.item("checks")["history_points"] == 1);
}

TEST_CASE("tolerance forgives small deviations, but does not loosen an expectation beside it", "[run]") {
  const Sandbox sandbox;
  record_days("sum(v)", 0, {10, 10, 10, 10, 10});
  suite("anomaly: batch_normal, tolerance: {relative: 0.1}, expect: '>= 9.5'");
  CHECK(night(5, "11").code == 0);
  CHECK(night(5, "11.1").code == 1);
  CHECK(night(5, "9.4").code == 1);
}

TEST_CASE("an undefined value fails, and is not stored as a number", "[run]") {
  const Sandbox sandbox;
  suite("expect: '<= 5'");
  CHECK(night(0, "3", {"--label", "commit=abc"}).code == 0);
  CHECK(must({"history"}).each("points", "labels") == R"({"commit":"abc"})");
  CHECK(night(0, "").code == 1);
  CHECK(must({"history"}).each("points", "value") == "null");
  CHECK(must({"history"}).each("points", "status") == "fail");
}

TEST_CASE("a dry run and an unreadable source leave history as it was", "[run]") {
  const Sandbox sandbox;
  suite("expect: '> 0', level: warning");
  CHECK(night(0, "-1", {"--dry-run"}).json["status"] == "warn");
  CHECK_FALSE(file_exists("tidemark.db"));
  night(0, "1");
  const Node before = must({"history"}).json;
  CHECK(night(0, "2", {"--dry-run"}).code == 0);
  CHECK(night(0, "2", {"--source", "missing.csv", "--fail-on", "never"}).code == 3);
  CHECK(must({"history"}).json == before);
}

TEST_CASE("one check's error spares the others", "[run]") {
  const Sandbox sandbox;
  write("d.csv", "id,amt\n1,x\n");
  write("s.yaml",
        "source: d.csv\nchecks: [{metric: 'sum(amount)'}, {metric: 'compliance(amt::INT > 0)'}, {metric: size, expect: "
        "2}]");
  const Ran ran = cli({"verify", "s.yaml"});
  CHECK(ran.code == 3);
  CHECK(ran.each("checks", "status") == "error error fail");
  CHECK_SAYS(ran.said, "did you mean 'amt'");
}

TEST_CASE("two suites cannot measure into one series", "[run]") {
  const Sandbox sandbox;
  write("d.csv", "v\n1\n");
  for (const char* name : {"a.yaml", "b.yaml"}) write(name, "source: d.csv\nchecks: [{metric: size}]");
  const Ran ran = cli({"verify", "a.yaml", "b.yaml"});
  CHECK(ran.code == 2);
  CHECK_SAYS(ran.said, "dataset: b");
  CHECK(must({"history"}).json["points"].list().empty());
}

TEST_CASE("lost history does not look green for long", "[run]") {
  const Sandbox sandbox;
  suite("anomaly: batch_normal", "since: 2025-03-03\nmax_learning: 14d\n");
  record_days("sum(v)", 0, {1}, {"--tag", "env=prod"});
  CHECK_SAYS(night(14, "1").said, "sum(v){env=prod} has history");
  CHECK(night(14, "1").code == 0);
  CHECK(night(15, "1").code == 1);
}

TEST_CASE("a check that fails for want of history still gains some", "[run]") {
  const Sandbox sandbox;
  suite("anomaly: batch_normal, history: {exclude_failed: true}", "since: 2025-01-01\nmax_learning: 14d\n");
  for (int i = 0; i < 5; ++i) CHECK(night(i, "1").code == 1);
  CHECK(night(5, "1").code == 0);
  CHECK(night(6, "").code == 1);
  CHECK(must({"backtest", "s.yaml"}).each("checks", "fired") == "6");
}

TEST_CASE("a judge rule sees the history that marks leave", "[run]") {
  const Sandbox sandbox;
  suite("judge: 'pdiff(#3) < -30'");
  record_days("sum(v)", 0, {100, 100, 100, 500});
  CHECK(night(4, "100").code == 1);
  must({"mark", "exclude", "--suite", "s.yaml", "--at", date(3) + "T15:00Z"});
  CHECK(night(4, "100").code == 0);
  CHECK(must({"history", "--events"}).each("events", "status") == "problem ok");
}

TEST_CASE("segments come, go and are retired, and explain their total", "[run]") {
  const Sandbox sandbox;
  write("s.yaml",
        "source: d.csv\nchecks: [{metric: size, anomaly: batch_normal}, {metric: size, by: site, anomaly: "
        "batch_normal}]");
  const auto run = [](int number) { return cli({"verify", "s.yaml", "--at", date(number)}); };
  write("d.csv", "id,site\n1,north\n2,south\n3,south\n4,south\n");
  for (int i = 0; i < 5; ++i) run(i);
  write("d.csv", "id,site\n1,north\n2,\n");
  const Ran ran = run(5);
  CHECK(ran.each("checks", "tags") == R"({} {"site":""} {"site":"north"} {"site":"south"})");
  CHECK(ran.each("checks", "status") == "fail learning pass fail");
  CHECK_SAYS(ran.item("checks")["message"].text(), "most of the change is in site=south");
  must({"mark", "retire", "--tag", "site=south"});
  CHECK(run(6).json["checks"].list().size() == 3);
  write("d.csv", "id,site\n1,south\n");
  CHECK(run(7).json["checks"].list().size() == 4);
}

TEST_CASE("examples of broken rows are shown, never stored, and can be switched off", "[run]") {
  const Sandbox sandbox;
  write("d.csv", "id,mail\n1,a@b.org\n2,private\n");
  write("s.yaml", "source: d.csv\nrepository: r.json\nchecks: [{metric: valid_email(mail)}]");
  CHECK(cli({"verify", "s.yaml"}).each("checks", "examples") == R"(["d.csv:3 (id = '2'): mail = 'private'"])");
  CHECK_FALSE(contains(read_file("r.json", 1), "private"));
  const Ran quiet = cli({"verify", "s.yaml", "--no-examples"});
  CHECK(quiet.each("checks", "broken_rows") == "1");
  CHECK_FALSE(contains(quiet.said, "private"));
}

TEST_CASE("schema names what changed, and an empty night hides no change of type", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nchecks: [{schema: {allow: added}}]");
  int number = 0;
  for (const auto& [content, status, message] :
       std::vector<std::array<std::string, 3>>{{"a,b\n1,2\n", "learning", "0 of 1"},
                                               {"B,a,c\n,1.5,x\n", "pass", "added c"},
                                               {"a,b\n1,x\n", "fail", "removed c; retyped b (number to text)"}}) {
    write("d.csv", content);
    const Ran ran = cli({"verify", "s.yaml", "--at", date(number++)});
    CHECK(ran.json["status"] == status);
    CHECK_SAYS(ran.said, message);
  }
}

TEST_CASE("drift names the values that moved", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nchecks: [{drift: kind}, {drift: amount}]");
  const auto run = [](int number, int open, int scale) {
    std::string rows = "kind,amount\n";
    for (int i = 0; i < 1000; ++i)
      rows += (i < open ? "open," : "paid,") + std::to_string((i * 7 + number) % 500 * scale) + "\n";
    write("d.csv", rows);
    return cli({"verify", "s.yaml", "--at", date(number)});
  };
  for (int i = 0; i < 3; ++i) run(i, 100, 1);
  CHECK(run(3, 120, 1).each("checks", "status") == "pass pass");
  const Ran ran = run(3, 400, 2);
  CHECK(ran.each("checks", "status") == "fail fail");
  CHECK_SAYS(ran.said, "'open' went from 10.0% to 40.0%");
  CHECK_SAYS(ran.said, "values above 49");
}

TEST_CASE("a run's time is lagged and cut in the suite's zone", "[run]") {
  const Timestamp now = at("2026-03-09T23:30:00Z");
  Suite daily_suite{.zone = {"Europe/Berlin", {}}, .every = Duration{.days = 1}};
  CHECK(iso_time(run_time(daily_suite, "", now).time) == "2026-03-09T23:00:00Z");
  daily_suite.time_column = "t";
  CHECK(iso_time(run_time(daily_suite, "", now).time) == "2026-03-08T23:00:00Z");
  daily_suite.lag = Duration{.days = 2};
  CHECK(iso_time(run_time(daily_suite, "", now).time) == "2026-03-07T23:00:00Z");
  CHECK(run_time(daily_suite, "", now).clock == now);
  CHECK(iso_time(run_time(daily_suite, "2026-03-01", now).time) == "2026-02-28T23:00:00Z");
}

TEST_CASE("backfill stores what the nights would have", "[run]") {
  const Sandbox sandbox;
  write("d.csv",
        "t,site,v\n2025-03-29T22:59:59Z,a,1\n2025-03-29T23:00:00Z,a,2\n2025-03-30 "
        "23:59,b,3\n2025-04-01,b,4\n,b,5\n2999-01-01,b,6\n");
  write("s.yaml",
        "source: d.csv\ntimezone: Europe/Berlin\ntime_column: t\nchecks: [{metric: size}, {metric: size, by: site}]");
  CHECK_SAYS(must({"backfill", "s.yaml"}).said, "left out 1 row without a time");
  for (const char* night_date : {"2025-03-29", "2025-03-30", "2025-03-31", "2025-04-01"})
    must({"verify", "s.yaml", "--at", night_date, "--repo", "nights.db"});
  CHECK(must({"history"}).each("points", "value") == "1 1 2 1 1 0 0 0 1 0 1");
  for (const char* key : {"time", "tags", "value"})
    CHECK(must({"history"}).each("points", key) == must({"history", "--repo", "nights.db"}).each("points", key));
}

TEST_CASE("a backtest gives the verdicts that the nights gave", "[run]") {
  const Sandbox sandbox;
  suite(GENERATE("anomaly: auto", "anomaly: batch_normal, history: {last: 6, exclude_failed: true}"));
  Names failures;
  for (int i = 0; i < 24; ++i) {
    const Ran ran = night(i, std::to_string((i == 12 || i > 19 ? 300 : 100) + i * i % 7));
    if (is_one_of(ran.each("checks", "status"), {"warn", "fail"}))
      failures.push_back(ran.each("checks", "time") + " " + ran.each("checks", "upper"));
  }
  Names replayed;
  const Ran backtest = must({"backtest", "s.yaml"});
  for (const Node& failure : backtest.item("checks")["failures"].list())
    replayed.push_back(failure["time"].text() + " " + strict_json(failure["upper"]));
  CHECK(failures.size() >= 4);
  CHECK(replayed == failures);
}

TEST_CASE("tolerance also forgives a value on a strict bound", "[run]") {
  const Sandbox sandbox;
  suite("expect: '< 100', tolerance: {absolute: 5}");
  CHECK(night(0, "100").code == 0);
  CHECK(night(0, "105").code == 0);
  CHECK(night(0, "106").code == 1);
}

TEST_CASE("without examples, no message quotes a cell", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", R"(source: d.csv
checks:
  - {drift: v, history: {min_points: 1}}
  - metric: compliance(strptime(v, '%Y') IS NOT NULL)
  - pattern: {events: d.csv, time_column: v, steps: [{name: any}]})");
  night(0, "usual");
  const Ran ran = night(1, "private", {"--no-examples"});
  CHECK(ran.each("checks", "status") == "fail error error");
  CHECK_FALSE(contains(ran.said, "private"));
  CHECK_SAYS(night(1, "private").said, "private");
}

TEST_CASE("--only keeps the checks that a pattern looks at", "[run]") {
  const Sandbox sandbox;
  suite(
      "expect: '> 0'}\n  - {metric: size}\n  - {name: low, metric: 'sum(v)', pattern: {steps: [{name: low, where: "
      "value < 5}]}");
  CHECK(night(0, "9").code == 0);
  CHECK(night(1, "1", {"--only", "low"}).each("checks", "status") == "pass fail");
}

TEST_CASE("one check without examples keeps cells out of the suite's errors", "[run]") {
  const Sandbox sandbox;
  suite("expect: '> 0', examples: 0");
  const Ran ran = night(0, "5\n2,private");
  CHECK(ran.each("checks", "status") == "error");
  CHECK_FALSE(contains(ran.said, "private"));
  CHECK_FALSE(contains(must({"history"}).said, "private"));
}

TEST_CASE("a failed search for examples is only a notice", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nchecks: [{metric: size, expect: 2}, {metric: compliance(v), expect: 1}]");
  const Ran ran = night(0, "1\n2,0");
  CHECK(ran.code == 1);
  CHECK(ran.each("checks", "status") == "pass fail");
  CHECK_SAYS(ran.said, "found no examples");
}

}  // namespace
}  // namespace tidemark
