#include "front/cli/run.hpp"
#include "support/deliveries.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

void suite_with(const std::string& checks, const std::string& more = "") {
  write("s.yaml", "source: d.csv\nevery: 1d\n" + more + "\nchecks: [" + checks + "]");
}

Ran run_on(int night, const std::string& rows, Names more = {}) {
  write("d.csv", rows + "\n");
  more.insert(more.begin(), {"verify", "s.yaml", "--at", date(night)});
  return cli(more);
}

Ran run_with(int night, double value, Names more = {}) {
  return run_on(night, "v\n" + exact_number(value), std::move(more));
}

Ran ack_first(const Ran& night, Names more = {}) {
  more.insert(more.begin(), {"ack", night.item("incidents")["id"].text(), "--suite", "s.yaml"});
  return cli(more);
}

TEST_CASE("an incident keeps its id and its beginning until it is resolved", "[incident]") {
  const Sandbox sandbox;
  suite_with("{metric: sum(v), expect: '> 10', description: Feeds the ledger}", "owner: sales");
  CHECK(run_with(0, 50).json["incidents"] == Node::List{});
  const Node first = run_with(1, 5, {"--dry-run"}).item("incidents");
  CHECK(first["state"] == "new");
  CHECK(first["owner"] == "sales");
  CHECK(first["description"] == "Feeds the ledger");
  for (int again = 0; again < 2; ++again) {
    const Ran night = run_with(1, 5, {"--fail-on", "new"});
    CHECK(night.code == 1);
    CHECK(night.item("checks")["incident"] == first["id"]);
  }
  const Ran later = run_with(2, 4, {"--fail-on", "new"});
  CHECK(later.code == 0);
  CHECK(later.item("incidents")["state"] == "ongoing");
  CHECK(later.item("incidents")["since"] == iso_time(day(1)));
  CHECK(run_with(3, 50).item("resolved")["id"] == first["id"]);
  CHECK(must({"incidents", "--suite", "s.yaml"}).json["incidents"] == Node::List{});
  CHECK(run_with(4, 5).item("incidents")["id"] != first["id"]);
  const Ran all = must({"incidents", "--all"});
  CHECK(all.each("incidents", "state") == "new resolved");
  CHECK(all.item("incidents", 1)["resolved"] == iso_time(day(3)));
}

TEST_CASE("--fail-on new stops for whatever is news", "[incident]") {
  struct Case {
    std::string why, before, now;
    int code;
  };
  const auto row = GENERATE(values<Case>({
      {"it is a little worse", "20,1,a\n1,1,b", "22,1,a\n1,1,b", 0},
      {"it is far worse", "20,1,a\n1,1,b", "90,1,a\n1,1,b", 1},
      {"it fails a check that it passed", "95,1,a\n1,1,b", "105,1,a\n1,1,b", 1},
      {"another column", "20,1,a\n1,1,b", "20,20,a\n1,1,b", 1},
      {"another segment", "20,1,a\n1,1,b", "20,1,a\n20,1,b", 1},
      {"it has moved to another segment", "20,1,a\n1,1,b", "1,1,a\n20,1,b", 1},
      {"a warning that becomes a failure", "1,6,a\n1,1,b", "1,20,a\n1,1,b", 1},
      {"a new warning stops nothing", "1,1,a\n1,1,b", "1,6,a\n1,1,b", 0},
  }));
  CAPTURE(row.why);
  const Sandbox sandbox;
  suite_with(
      "{metric: sum(v), by: s, expect: '< 10'}, {metric: maximum(v), expect: '< 100'}, {metric: sum(w), expect: '< "
      "10'},"
      "{metric: maximum(w), expect: '< 5', level: warning}");
  run_on(0, "v,w,s\n" + row.before);
  CHECK(run_on(1, "v,w,s\n" + row.now, {"--fail-on", "new"}).code == row.code);
}

TEST_CASE("a red night that is verified late does not go on through later green ones", "[incident]") {
  const Sandbox sandbox;
  suite_with("{metric: sum(v), expect: '> 10'}");
  run_with(1, 50);
  run_with(0, 5);
  CHECK(must({"incidents", "--all"}).each("incidents", "state") == "resolved");
  CHECK(run_with(2, 5, {"--fail-on", "new"}).code == 1);
}

TEST_CASE("what a run could not look at stays open, and stays acknowledged", "[incident]") {
  const Sandbox sandbox;
  suite_with("{name: a, metric: sum(v), expect: '> 10'}, {name: b, metric: size}");
  REQUIRE(ack_first(run_with(0, 5)).code == 0);
  CHECK(run_with(1, 5, {"--only", "b"}).json["incidents"] == Node::List{});
  const Ran unreadable = run_with(2, 5, {"--source", "missing.csv", "--fail-on", "never"});
  CHECK(unreadable.code == 3);
  CHECK(unreadable.each("incidents", "status") == "error");
  CHECK_SAYS(ack_first(unreadable).said, "cannot be acknowledged");
  CHECK(run_on(3, "w\n5").code == 3);
  const Ran back = run_with(4, 5);
  CHECK(back.code == 0);
  CHECK(back.item("incidents")["since"] == iso_time(day(0)));
  suite_with("{name: b, metric: size}");
  CHECK(run_with(5, 5).json["resolved"].list().size() == 1);
}

TEST_CASE("an acknowledgement ends when the fault grows markedly", "[incident]") {
  struct Case {
    std::string why, expect;
    double then, now;
    bool holds;
  };
  const auto row = GENERATE(values<Case>({
      {"a little worse", "> 10", 5, 4, true},
      {"better", "< 10", 500, 20, true},
      {"twice as far out", "< 10", 20, 40, false},
      {"barely out, and wobbling", "< 100", 100.1, 101, true},
      {"a share's few bad rows become many", ">= 0.99", 0.98, 0.9, false},
      {"nearly gone", "> 1000", 100, 1, false},
      {"out on the other side", "between 10 and 20", 5, 21, false},
  }));
  CAPTURE(row.why);
  const Sandbox sandbox;
  suite_with("{metric: sum(v), expect: '" + row.expect + "'}");
  REQUIRE(ack_first(run_with(0, row.then), {"--note", "told"}).code == 0);
  const Ran next = run_with(1, row.now);
  CHECK(next.code == (row.holds ? 0 : 1));
  CHECK(next.json["status"] == "fail");
  CHECK(next.item("incidents")["note"] == (row.holds ? Node{"told"} : Node{}));
  CHECK(run_with(2, row.then).code == next.code);
  REQUIRE(ack_first(next).code == 0);
  CHECK(run_with(3, row.then).code == 0);
}

TEST_CASE("an acknowledgement lasts 14 days, or as long as it says, or until it is undone", "[incident]") {
  const Sandbox sandbox;
  suite_with("{metric: sum(v), expect: '> 10'}");
  const Ran first = run_with(0, 5);
  CHECK(ack_first(first, {"--until", date(-1)}).code == 2);
  CHECK(ack_first(first, {"--undo"}).code == 3);
  ack_first(first);
  CHECK(run_with(0, 5).code == 0);
  CHECK(run_with(14, 5).code == 0);
  CHECK(run_with(15, 5).code == 1);
  CHECK(ack_first(first, {"--until", "2d"}).item("incidents")["until"] == iso_time(day(17)));
  CHECK(run_with(16, 5).code == 0);
  ack_first(first, {"--undo"});
  CHECK(run_with(17, 5).code == 1);
}

TEST_CASE("a late table stays acknowledged while it grows older", "[incident]") {
  const Sandbox sandbox;
  suite_with("{metric: freshness(t), expect: '< 1d'}");
  ack_first(run_on(2, "t\n" + date(0)));
  CHECK(run_on(9, "t\n" + date(0)).code == 0);
}

TEST_CASE("a fault that was known before incidents were is not new", "[incident]") {
  const Sandbox sandbox;
  suite_with("{metric: sum(v), expect: '> 10'}", "repository: r.json");
  for (int night = 0; night < 4; ++night) run_with(night, night == 0 ? 50 : 5);
  write("r.json", replace_all(read_file("r.json", 1), "\"incidents\"", "\"unknown\""));
  const Node incident = run_with(4, 5).item("incidents");
  CHECK(incident["state"] == "ongoing");
  CHECK(incident["since"] == iso_time(day(1)));
}

TEST_CASE("a check's notify picks its webhooks, and an acknowledged failure sends nothing", "[incident][notify]") {
  const Sandbox sandbox;
  HttpServer sales;
  HttpServer slack;
  const std::string targets =
      "notify: [{name: sales, url: '" + sales.url() + "'}, {format: slack, url: '" + slack.url() + "'}]";
  suite_with(
      "{metric: sum(v), expect: '> 10', notify: [sales]}, {metric: sum(w), expect: 1, notify: slack, owner: ops}",
      targets);
  const Ran first = run_on(0, "v,w\n5,1");
  CHECK(slack.requests().empty());
  const Ran sent{0, parse_json(sales.requests().at(0).body), ""};
  CHECK(sent.item("events")["incident"] == first.item("incidents")["id"]);
  CHECK(sent.item("incidents") == first.item("incidents"));
  ack_first(first);
  run_on(1, "v,w\n5,2");
  CHECK(sales.requests().size() == 1);
  const std::string text = slack.requests().at(0).body;
  for (const char* part : {"owner ops", "tidemark ack", "s: new failure", "sum(w)"}) CHECK_SAYS(text, part);
  run_on(2, "v,w\n50,2");
  CHECK(Ran{0, parse_json(sales.requests().at(1).body), ""}.each("incidents", "state") == "resolved");

  suite_with("{metric: size, notify: ['https://example.com/s3cret']}", targets);
  const Ran refused = cli({"lint", "s.yaml"});
  CHECK_SAYS(refused.said, "choose among: sales, slack");
  CHECK_FALSE(contains(refused.said, "s3cret"));
}

TEST_CASE("each format for people leads with the new incident and its command", "[incident][report]") {
  const Sandbox sandbox;
  suite_with("{metric: sum(v), expect: 1, owner: '<b>@ops'}, {metric: sum(w), expect: 1}");
  ack_first(run_on(0, "v,w\n1,2"), {"--note", "known"});
  const std::string id = run_on(1, "v,w\n2,2").item("incidents")["id"].text();
  for (const auto& [format, owner] :
       {std::pair{"text", "owner <b>@ops"}, {"markdown", "owner <b>@ops`"}, {"html", "owner &lt;b&gt;@ops"}}) {
    const std::string out = run({"verify", "s.yaml", "--at", date(1), "--format", format}).out;
    CHECK_SAYS(out, owner);
    CHECK_SAYS(out, ": known");
    CHECK(out.find("tidemark ack " + id + " --suite s.yaml") < out.find("acknowledged until " + date(14)));
  }
}

TEST_CASE("accept ends what history decided, and leaves a fixed rule red", "[incident]") {
  const Sandbox sandbox;
  for (const char* metric : {"sum(v)", "mean(v)"})
    record_days(metric, 0, {100, 102, 98, 101, 99, 100, 103, 97, 100, 101});
  suite_with("{metric: sum(v), anomaly: auto}, {metric: mean(v), anomaly: auto}, {metric: minimum(v), expect: '> 10'}");
  const Node commands = run_with(10, 5).item("incidents")["commands"];
  CHECK_SAYS(commands["ack"].text(), "tidemark ack");
  CHECK_SAYS(must(split(commands["accept"].text().substr(9), ' ')).said, "also breaks a fixed rule");
  CHECK(run_with(11, 5).each("checks", "status") == "pass pass fail");
  CHECK(cli({"accept", run_with(11, 5).each("incidents", "id"), "--suite", "s.yaml"}).code == 3);
}

TEST_CASE("another fault under the same check is a new incident, which no acknowledgement covers", "[incident]") {
  struct Case {
    std::string why, checks, before, now;
  };
  const auto row = GENERATE(values<Case>({
      {"another change of the schema", "schema: true", "v,w,x\n1,1,1", "v,x\n1,1"},
      {"no value in place of a wrong one", "{metric: mean(v), expect: '< 10'}", "v,w\n20,1", "v,w\n,1"},
      {"another filter",
       R"({metric: 'sum(v, where="w = 1")', expect: 1}, {metric: 'sum(v, where="w = 2")', expect: 1})", "v,w\n5,1\n1,2",
       "v,w\n5,1\n5,2"},
      {"what outlasts a short file", "{metric: size, expect: 2}, {metric: maximum(v), expect: 1}", "v,w\n5,1",
       "v,w\n5,1\n1,2"},
  }));
  CAPTURE(row.why);
  const Sandbox sandbox;
  suite_with(row.checks);
  REQUIRE(run_on(0, "v,w\n1,1\n1,2").code == 0);
  REQUIRE(ack_first(run_on(1, row.before)).code == 0);
  CHECK(run_on(2, row.now, {"--fail-on", "new"}).code == 1);
}

TEST_CASE("a recorded series that grows, recovers and fails again, or falls silent is news", "[incident]") {
  const Sandbox sandbox;
  write("s.yaml", "{every: 1d, checks: [{metric: cpu, judge: 'all(#1) > 90'}]}");
  const auto verify = [](int night, const char* fail_on) {
    return cli({"verify", "s.yaml", "--at", date(night), "--fail-on", fail_on});
  };
  record_days("cpu", 0, {95, 99, 5000, 10, 99});
  ack_first(verify(0, "fail"));
  CHECK(verify(1, "fail").code == 0);
  CHECK(verify(2, "fail").code == 1);
  ack_first(verify(4, "never"));
  CHECK(must({"incidents", "--all"}).each("incidents", "state") == "acknowledged resolved");
  CHECK(verify(9, "new").code == 1);
}

}  // namespace
}  // namespace tidemark
