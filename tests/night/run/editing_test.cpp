// What becomes of history and alarms when a suite is edited, moved or run again.

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "support/fixtures.hpp"
#include "support/process.hpp"

namespace tidemark {
namespace {

void checks(const std::string& list) { write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [" + list + "]"); }

Ran run_on(int number, const std::string& rows, const Names& more = {}) {
  write("d.csv", "site,v\n" + rows);
  Names words{"verify", "s.yaml", "--at", date(number)};
  words.insert(words.end(), more.begin(), more.end());
  return cli(words);
}

std::string event_statuses() { return must({"history", "--events"}).each("events", "status"); }

TEST_CASE("an edited threshold keeps its alarm, and replaces its own verdict", "[run]") {
  const Sandbox sandbox;
  checks("{metric: sum(v), expect: '> 10'}");
  run_on(0, "a,5");
  checks("{metric: sum(v), expect: '> 9'}");
  run_on(1, "a,5");
  checks("{metric: sum(v), expect: '> 1'}");
  run_on(1, "a,5");
  const Ran events = must({"history", "--events"});
  CHECK(events.each("events", "status") == "problem problem ok");
  CHECK(events.each("events", "step") == "1 2 1");
  CHECK(events.each("events", "check") == "sum(v) > 10 sum(v) > 9 sum(v) > 1");
  CHECK(must({"history"}).each("points", "status") == "fail pass");
}

TEST_CASE("a check keeps its alarm when a twin comes or goes, or its level changes", "[run]") {
  const Sandbox sandbox;
  int number = 0;
  for (const char* list :
       {"{metric: sum(v), expect: '> 10'}", "{metric: sum(v), expect: '< 99'}, {metric: sum(v), expect: '> 10'}",
        "{metric: sum(v), expect: '> 10'}", "{metric: sum(v), expect: '> 10', level: warning}"}) {
    checks(list);
    run_on(number++, "a,5");
  }
  CHECK(must({"history", "--events"}).each("events", "step") == "1 2 3 4");
}

TEST_CASE("only a run of all checks closes the alarm of one that is gone", "[run]") {
  const Sandbox sandbox;
  checks("{name: c, metric: sum(v), by: site, expect: '> 10'}, {metric: size}");
  run_on(0, "a,5");
  checks(GENERATE("{metric: maximum(v)}, {metric: size}", "{name: c, metric: mean(v), by: site}, {metric: size}",
                  "{name: c, metric: sum(v)}, {metric: size}"));
  run_on(1, "a,5", {"--only", "size"});
  CHECK(event_statuses() == "problem");
  run_on(1, "a,5");
  run_on(2, "a,5");
  CHECK(event_statuses() == "problem ok");
}

TEST_CASE("suites of one name that only judge leave each other's alarms alone", "[run]") {
  const Sandbox sandbox;
  write("a/checks.yaml", "checks: [{metric: m, expect: '> 10'}]");
  write("b/checks.yaml", "checks: [{metric: m, judge: 'all(#1) > 10'}]");
  for (const int number : {0, 1}) {
    record_days("m", number, {5});
    for (const char* suite : {"a/checks.yaml", "b/checks.yaml"}) cli({"verify", suite, "--at", date(number)});
  }
  CHECK(event_statuses() == "problem problem");
}

TEST_CASE("a re-run drops the segment that it no longer has, with its verdict and alarm", "[run]") {
  const Sandbox sandbox;
  checks("{metric: sum(v), by: site, expect: '> 0'}");
  run_on(0, "a,5\ntypo,-7");
  run_on(0, "a,5\nb,7");
  CHECK(must({"history"}).each("points", "value") == "5 7");
  CHECK(event_statuses() == "problem ok");
  CHECK(run_on(1, "a,5\nb,7").code == 0);
}

TEST_CASE("a namesake of other data is refused, but a suite may be moved or checked out twice", "[run]") {
  const Sandbox sandbox;
  const std::string name = GENERATE("", "name: checks\n");
  const auto verify_in = [&](const std::string& folder, const std::string& file) {
    write(folder + "/checks.yaml", name + "source: " + file + "\nevery: 1d\nchecks: [{metric: size}]");
    write(folder + "/" + file, "id\n1\n");
    return cli({"verify", folder + "/checks.yaml", "--at", date(0)});
  };
  CHECK(verify_in("orders", "orders.csv").code == 0);
  CHECK_SAYS(verify_in("users", "users.csv").said, "orders/checks.yaml is also named 'checks'");
  CHECK(verify_in("copy", "orders.csv").code == (name.empty() ? 2 : 0));
  std::filesystem::remove_all("orders");
  std::filesystem::remove_all("copy");
  CHECK(verify_in("moved", "renamed.csv").code == 0);
}

TEST_CASE("suites on standard input that have no name do not overwrite each other", "[run]") {
  const Sandbox sandbox;
  write("a.csv", "id\n1\n");
  write("b.csv", "id\n1\n2\n");
  const auto verify = [](const std::string& keys) {
    write("piped.yaml", keys + "\nchecks: [{metric: size}]");
    return Process{{"verify", "-", "--at", date(0)}, [] { ::dup2(::open("piped.yaml", O_RDONLY), STDIN_FILENO); }}
        .wait();
  };
  CHECK(verify("source: a.csv") == 0);
  CHECK(verify("source: a.csv") == 0);
  CHECK(verify("source: b.csv") == 2);
  CHECK(must({"history"}).each("points", "value") == "1");
  CHECK(verify("source: b.csv\ndataset: b") == 0);
  CHECK(verify("source: b.csv\nname: suite") == 0);
}

TEST_CASE("a missing source leaves an error verdict, but only where the night has none", "[run]") {
  const Sandbox sandbox;
  checks(GENERATE("{metric: sum(v), expect: '> 0'}", "{metric: sum(v), by: site, expect: '> 0'}"));
  run_on(0, "a,5");
  std::filesystem::remove("d.csv");
  for (const int number : {0, 1}) CHECK(cli({"verify", "s.yaml", "--at", date(number)}).code == 3);
  CHECK(must({"history"}).each("points", "status") == "pass error");
  CHECK(must({"history"}).each("points", "value") == "5 null");
  run_on(1, "a,6");
  CHECK(must({"history"}).each("points", "status") == "pass pass");
  CHECK(must({"history", "--events"}).json["events"].list().back()["status"] == "ok");
}

TEST_CASE("in a dry run, one suite sees what another has measured, and nothing is stored", "[run]") {
  const Sandbox sandbox;
  checks("{metric: sum(v)}");
  write("judge.yaml", "checks: [{metric: sum(v), expect: '< 10'}]");
  run_on(0, "a,5", {"judge.yaml"});
  CHECK(run_on(1, "a,50", {"judge.yaml", "--dry-run"}).each("checks", "value") == "50 50");
  CHECK(must({"history"}).each("points", "value") == "5");
}

TEST_CASE("a backtest judges gaps by the present limit", "[run]") {
  const Sandbox sandbox;
  const auto allow = [](const std::string& gap) {
    write("s.yaml", "every: 1d\nchecks: [{metric: m, max_age: " + gap + "}]");
  };
  allow("50h");
  record_days("m", 0, {1, 2});
  CHECK(cli({"verify", "s.yaml", "--at", date(4)}).code == 1);
  record_days("m", 5, {3, 4});
  for (const auto& [gap, fired] : {std::pair{"50h", "1"}, {"30d", "0"}, {"26h", "2"}}) {
    allow(gap);
    CHECK(must({"backtest", "s.yaml"}).each("checks", "fired") == fired);
  }
}

TEST_CASE("a suggested mark keeps the run's time zone", "[run]") {
  const Sandbox sandbox;
  checks("{metric: sum(v), anomaly: 'absolute_change(max_rate_increase=10)'}");
  const Names zone{"--timezone", "Asia/Tokyo"};
  run_on(0, "a,100", zone);
  const std::string message = run_on(1, "a,500", zone).item("checks")["message"].text();
  run_on(2, "a,501", zone);
  const Ran marked = must(split(replace_all(message.substr(message.find("mark baseline")), "'", ""), ' '));
  CHECK(marked.each("marks", "time") == "2025-03-03T15:00:00Z");
}

TEST_CASE("one of two like checks keeps its alarm when its threshold is edited", "[run]") {
  const Sandbox sandbox;
  for (const char* limit : {"10", "9", "1"}) {
    checks(std::string{"{metric: sum(v), expect: '< 99'}, {metric: sum(v), expect: '> "} + limit + "'}");
    run_on(0, "a,5");
  }
  CHECK(event_statuses() == "problem ok");
  CHECK(must({"history"}).each("points", "status") == "pass");
}

TEST_CASE("a re-run without a check takes back what it said of that night", "[run]") {
  const Sandbox sandbox;
  checks("{metric: size}, {metric: size, expect: 7}");
  run_on(0, "a,5");
  checks("{metric: size}");
  run_on(0, "a,5");
  CHECK(must({"history"}).each("points", "status") == "pass");
  CHECK(event_statuses() == "problem ok");
}

TEST_CASE("like checks in two files of one dataset stay apart", "[run]") {
  const Sandbox sandbox;
  write("d.csv", "v\n5\n");
  write("low.yaml", "dataset: o\nsource: d.csv\nchecks: [{metric: sum(v), expect: '> 10'}]");
  write("high.yaml", "dataset: o\nsource: d.csv\nchecks: [{metric: sum(v), expect: '< 99'}]");
  for (const int number : {0, 1}) {
    for (const char* suite : {"low.yaml", "high.yaml"}) cli({"verify", suite, "--at", date(number)});
  }
  CHECK(must({"history"}).each("points", "status") == "fail fail");
  CHECK(event_statuses() == "problem problem");
}

}  // namespace
}  // namespace tidemark
