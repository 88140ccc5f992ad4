// Marks, pruning and backfills must touch only what they are meant to.

#include "support/fixtures.hpp"

namespace tidemark {
namespace {

Ran verify_rows(int number, const std::string& rows) {
  write("d.csv", "id,site\n" + rows);
  return cli({"verify", "s.yaml", "--at", date(number)});
}

void follow_advice(const Node& check) {
  const std::string& message = check["message"].text();
  must(split(replace_all(message.substr(message.find("tidemark mark") + 9), "'", ""), ' '));
}

TEST_CASE("the suggested marks work on a total and on a segment, and spare the others", "[run]") {
  const Sandbox sandbox;
  write("s.yaml",
        "source: d.csv\nchecks: [{metric: size, anomaly: batch_normal}, {metric: size, by: site, anomaly: "
        "batch_normal}]");
  for (int i = 0; i < 5; ++i) verify_rows(i, "1,north\n2,south\n");
  const Ran ran = verify_rows(5, "1,north\n");
  REQUIRE(ran.each("checks", "status") == "fail pass fail");
  follow_advice(ran.item("checks", 0));
  follow_advice(ran.item("checks", 2));
  CHECK(verify_rows(6, "1,north\n").each("checks", "status") == "learning pass");
  CHECK(must({"history", "--suite", "s.yaml", "--tag", "site=north"}).json["points"].list().size() == 7);
}

TEST_CASE("backfill neither zeroes a measured night nor revives a retired segment", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\ntime_column: t\nchecks: [{metric: size, by: site}]");
  write("d.csv", "t,site\n2025-03-03,a\n2025-03-03,b\n2025-03-04,a\n2025-03-04,b\n");
  must({"backfill", "s.yaml"});
  must({"mark", "retire", "--tag", "site=b"});
  write("d.csv", "t,site\n2025-03-03,a\n2025-03-03,b\n2025-03-06,a\n");
  CHECK_SAYS(must({"backfill", "s.yaml"}).said, "left out 4 points");
  CHECK(must({"history", "--tag", "site=a"}).each("points", "value") == "1 1 0 1");
  CHECK(must({"history", "--tag", "site=b"}).each("points", "value") == "1 1");
}

TEST_CASE("pruning by a suite spares what other suites measure", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nchecks: [{metric: size}, {metric: sum(id)}, {metric: maximum(id)}]");
  write("other.yaml", "dataset: other\nsource: d.csv\nchecks: [{metric: size}]");
  for (int i = 0; i < 2; ++i) {
    verify_rows(i, "1,a\n");
    must({"verify", "other.yaml", "--at", date(i)});
  }
  CHECK(must({"repo", "prune", "--suite", "s.yaml", "--keep-last", "1", "--metric", "size", "--metric", "sum(id)"})
            .json["points"] == 2);
  CHECK(must({"history", "--tag", "dataset=other"}).each("points", "value") == "1 1");
}

TEST_CASE("a pass does not vouch for a value that replaced its own", "[run]") {
  const Sandbox sandbox;
  write("s.yaml",
        "source: d.csv\ntime_column: t\nchecks: [{metric: size, expect: '>= 2'}, {metric: size, expect: '< 9'}]");
  write("d.csv", "t\n2025-03-03\n2025-03-03\n");
  must({"verify", "s.yaml", "--at", date(0)});
  write("d.csv", "t\n2025-03-03\n");
  must(GENERATE(Names{"backfill", "s.yaml"}, Names{"record", "--metric", "size", "--value", "0", "--at", date(0)}));
  const Node verdicts = must({"history"}).item("points")["verdicts"];
  REQUIRE(verdicts.list().size() == 1);
  CHECK(verdicts.list()[0]["upper"] == 9);
}

TEST_CASE("prune does not take minutes for months", "[run]") {
  const Sandbox sandbox;
  record_days("m", 0, {1});
  CHECK_SAYS(cli({"repo", "prune", "--older-than", "6m"}).said, "write 6mo");
  CHECK(must({"history"}).each("points", "value") == "1");
}

TEST_CASE("a window honours marks, and a backtest agrees", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m, window: {op: '>', threshold: 100, period: 3, count: 2, step: 1d}}]");
  record_days("m", 0, {50, 500});
  must({"verify", "s.yaml", "--at", date(1)});
  record_days("m", 2, {500});
  CHECK(cli({"verify", "s.yaml", "--at", date(2), "--dry-run"}).code == 1);
  must(GENERATE(Names{"mark", "exclude", "--at", date(1)}, Names{"mark", "baseline", "--at", date(2)}));
  CHECK(cli({"verify", "s.yaml", "--at", date(2)}).code == 0);
  CHECK(must({"backtest", "s.yaml"}).each("checks", "fired") == "0");
  record_days("m", 3, {500});
  CHECK(cli({"verify", "s.yaml", "--at", date(3)}).code == 1);
}

TEST_CASE("a baseline is not offered where it would leave the check red", "[run]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m, expect: '> 50', anomaly: batch_normal}]");
  record_days("m", 0, {100, 101, 99, 100, 102, 70, 5});
  CHECK_SAYS(cli({"verify", "s.yaml", "--at", date(5), "--dry-run"}).said, "mark baseline");
  CHECK_FALSE(contains(cli({"verify", "s.yaml", "--at", date(6), "--dry-run"}).said, "mark baseline"));
}

}  // namespace
}  // namespace tidemark
