#include <sqlite3.h>

#include <filesystem>

#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

void write_check(const std::string& check) { write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [{" + check + "}]\n"); }

Ran run_on(int night, const std::string& rows, Names more = {}) {
  write("d.csv", rows);
  more.insert(more.begin(), {"verify", "s.yaml", "--at", date(night)});
  return cli(more);
}

TEST_CASE("no way of failing leaves last night's report or rows", "[app]") {
  const Sandbox sandbox;
  write_check("metric: primary_key(id)");
  Names flags{"--passing-rows", "good.csv", "--report", "json=report.json"};
  REQUIRE(run_on(0, "id\n1\n", flags).code == 0);
  SECTION("a damaged repository") { write("tidemark.db", "something else"); }
  SECTION("a mistake in the suite") { write("s.yaml", "cheks: []"); }
  SECTION("a mistake in the command") { flags.emplace_back("--no-such-flag"); }
  CHECK(run_on(1, "id\n2\n", flags).code >= 2);
  CHECK_FALSE(std::filesystem::exists("good.csv"));
  CHECK(parse_json(read_file("report.json", 1))["status"] != "pass");
}

TEST_CASE("a draft that a killed run left is removed by the next", "[app]") {
  const Sandbox sandbox;
  write_check("metric: size");
  write("report.json.4194305.tmp", "half");
  write("report.json.mine.tmp", "the user's");
  run_on(0, "id\n1\n", {"--report", "json=report.json"});
  CHECK_FALSE(std::filesystem::exists("report.json.4194305.tmp"));
  CHECK(std::filesystem::exists("report.json.mine.tmp"));
}

TEST_CASE("an acknowledged lateness covers the days that pass, and no older table", "[incident]") {
  const Sandbox sandbox;
  write_check("metric: freshness(t), expect: '< 26h'");
  const std::string late = "id,t\n1," + date(0) + "\n";
  must({"ack", run_on(2, late).item("incidents")["id"].text(), "--suite", "s.yaml"});
  CHECK(run_on(9, late).code == 0);
  CHECK(run_on(10, "id,t\n1," + date(-400) + "\n").code == 1);
}

TEST_CASE("a failure does not stand for the value that a backfill puts in its place", "[app]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\ntime_column: t\nchecks: [{metric: sum(v), expect: '> 5'}]\n");
  REQUIRE(run_on(0, "t,v\n" + date(0) + ",1\n").code == 1);
  write("d.csv", "t,v\n" + date(0) + ",1\n" + date(0) + ",9\n");
  must({"backfill", "s.yaml"});
  CHECK(must({"history"}).item("points")["value"] == 10);
  CHECK(must({"history"}).item("points")["status"] != "fail");
}

TEST_CASE("a ruleset has a history for each source that it is run on", "[dqdl]") {
  const Sandbox sandbox;
  write("r.dqdl", "Rules = [ RowCount >= last() ]");
  write("large.csv", "id\n1\n2\n3\n");
  write("small.csv", "id\n1\n");
  const auto code_of = [](const char* source, int night) {
    return cli({"verify", "r.dqdl", "--source", source, "--at", date(night)}).code;
  };
  CHECK(code_of("large.csv", 0) == 0);
  CHECK(code_of("small.csv", 1) == 0);
  write("large.csv", "id\n1\n2\n");
  CHECK(code_of("large.csv", 2) == 1);
}

TEST_CASE("the alarm of a table ends when it is excluded, also on the same night", "[app]") {
  const Sandbox sandbox;
  write("w/a.csv", "id\n1\n");
  write("w/b.csv", "v\n1\n2\n");
  const auto verify_without = [](const std::string& excluded) {
    write("s.yaml", "name: w\nevery: 1d\nsource: {url: w, tables: ['*'], exclude: [" + excluded +
                        "]}\nchecks: [{metric: size, expect: 1}]\n");
    return cli({"verify", "s.yaml", "--at", date(0)}).code;
  };
  REQUIRE(verify_without("none") == 1);
  CHECK(verify_without("b") == 0);
  CHECK(must({"incidents", "--suite", "s.yaml"}).json["incidents"].list().empty());
  CHECK(must({"history", "--events"}).json["events"].list().back()["status"] == "ok");
}

TEST_CASE("a run that is stored keeps its verdict when delivery cannot write", "[notify]") {
  const Sandbox sandbox;
  HttpServer hook;
  write("s.yaml",
        "source: d.csv\nevery: 1d\nnotify: {url: '" + hook.url() + "'}\nchecks: [{metric: size, expect: 1}]\n");
  REQUIRE(run_on(0, "id\n1\n").code == 0);
  // A lock would fail the same write, but only after two minutes.
  sqlite3* database = nullptr;
  sqlite3_open("tidemark.db", &database);
  REQUIRE(sqlite3_exec(database,
                       "CREATE TRIGGER stuck BEFORE DELETE ON records WHEN old.kind = 'outbox' "
                       "BEGIN SELECT raise(ABORT, 'stuck'); END",
                       nullptr, nullptr, nullptr) == SQLITE_OK);
  sqlite3_close(database);
  const Ran ran = run_on(1, "id\n1\n2\n", {"--report", "junit=report.xml"});
  CHECK(ran.code == 1);
  CHECK_SAYS(stored_json(ran.json["notices"]), "stuck");
  CHECK_SAYS(read_file("report.xml", 1), "<failure");
}

TEST_CASE("a suite that gains a time zone keeps one point for each night", "[app]") {
  const Sandbox sandbox;
  for (int night = 0; night < 4; ++night) write("n/" + date(night) + ".csv", "id\n1\n");
  for (const char* zone : {"UTC", "Asia/Tokyo", "America/Lima"}) {
    write("s.yaml", "source: n/{date}.csv\nevery: 1d\nchecks: [{metric: size}]\ntimezone: " + std::string{zone});
    must({"backfill", "s.yaml"});
    CHECK(must({"history"}).each("points", "value") == "1 1 1 1");
  }
}

}  // namespace
}  // namespace tidemark
