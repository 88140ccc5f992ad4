#include "front/cli/run.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

void write_suite() {
  write("d.csv", "id,who\n1,=1+1\n2,\"<b>&\x1b[2J\"\n3,=1+1\n");
  write("s.yaml",
        "source: d.csv\nchecks: [{name: new, metric: size, anomaly: auto}, {name: rows, metric: size, by: who, expect: "
        "1}]");
}

TEST_CASE("text puts failures first, and has colour only on request", "[report]") {
  const Sandbox sandbox;
  write_suite();
  const std::string plain = run({"verify", "s.yaml", "--at", date(0)}).out;
  CHECK(plain.starts_with("NEW incident "));
  CHECK_SAYS(plain, ": the rows in who==1+1; since 2025-03-03\nFAIL   rows [who==1+1]\n       2, expected 1\n");
  CHECK(plain.ends_with("s 2025-03-03: 1 failed, 1 learning, 1 passed\n"));
  CHECK_FALSE(contains(plain, "\x1b"));
  const std::string coloured = run({"verify", "s.yaml", "--at", date(1)}, {.colour = true}).out;
  CHECK_SAYS(coloured, "\x1b[1;31mFAIL");
  CHECK_SAYS(coloured, "▄▄");
}

TEST_CASE("users' text stays text in CSV and JUnit", "[report]") {
  const Sandbox sandbox;
  write_suite();
  CHECK_SAYS(run({"verify", "s.yaml", "--format", "csv", "--report", "junit=out.xml"}).out, ",'=1+1\n");
  const std::string xml = read_file("out.xml", 1);
  CHECK_SAYS(xml, R"(tests="3" failures="1" errors="0" skipped="1")");
  CHECK_SAYS(xml, "who=&lt;b&gt;&amp;\\x1b[2J");
}

TEST_CASE("Markdown, annotations and Prometheus text keep users' text as text", "[report]") {
  const Sandbox sandbox;
  write("d.csv", "a.b,a_b\n\"@team `x` | 5%\n::error::\"\"\\\",\n");
  write("s.yaml",
        "source: d.csv\nchecks:\n- {name: 'one, two', metric: size, by: [a.b, a_b], expect: 2}\n- metric: size");
  const Printed printed =
      run({"verify", "s.yaml", "--format", "github", "--report", "markdown=r.md", "--report", "prometheus=r.prom"});
  CHECK(printed.out ==
        R"(::error file=s.yaml,line=3,title=one%2C two [a.b=@team `x` | 5%25\n%3A%3Aerror%3A%3A"\ a_b=]::1, expected 2)"
        "\n1 failed, 1 passed\n");
  CHECK_SAYS(read_file("r.md", 1),
             R"(| ❌ fail | `` one, two [a.b=@team `x` \| 5%\n::error::"\ a_b=] `` | `1, expected 2` |)");
  CHECK_SAYS(
      read_file("r.prom", 1),
      R"(tidemark_check_status{suite="s",check="one, two",metric="size",tag_a_b="@team `x` | 5%\\n::error::\"\\",tag_a_b_=""} 3)");
}

TEST_CASE("the page puts failures first, and draws each band, failure and mark", "[report]") {
  const Sandbox sandbox;
  record_days("m", 0, {10, 11, 10, 11, 10, 11, 10}, {"--tag", "host=a"});
  record_days("m", 0, {10, 11, 10, 11, 10, 11, 90}, {"--tag", "host=<b>"});
  record_days("idle", 0, {1e308, -1e308});
  must({"mark", "exclude", "--metric", "m", "--tag", "host=a", "--at", date(1)});
  write("s.yaml", "{span: 30d, checks: [{name: load, metric: m, anomaly: batch_normal}]}");
  const Printed verified = run({"verify", "s.yaml", "--at", date(6), "--format", "html"});
  for (const std::string& page :
       {verified.out, run({"backtest", "s.yaml", "--format", "html"}).out, run({"report"}).out}) {
    CHECK_SAYS(page, contains(page, "Backtest") ? "1 of 1 check fired</title>" : "1 failed, 1 passed</title>");
    const std::size_t failure = page.find("load</a> <small>host=&lt;b&gt;</small></h3>");
    const std::size_t dot = page.find("<title>2025-03-09: 90, expected");
    CHECK(failure < dot);
    CHECK(dot < page.find("<h3><b>pass</b>"));
    CHECK(page.find("<h3><b>pass</b>") < page.find(">exclude</text>"));
    CHECK(contains(page, R"(class="band")"));
    CHECK(contains(page, ">exclude</text>"));
    CHECK_FALSE(contains(page, "nan"));
  }
  must({"mark", "retire", "--tag", "host=<b>"});
  must({"report", "-o", "r.html", "--metric", "m"});
  CHECK_SAYS(read_file("r.html", 1), ": 1 passed</title>");
}

TEST_CASE("a failed command replaces the report of an earlier run", "[report]") {
  const Sandbox sandbox;
  const auto [format, sign] =
      GENERATE(table<std::string, std::string>({{"junit", R"(errors="1")"},
                                                {"html", "could not run"},
                                                {"markdown", "1 could not be evaluated"},
                                                {"prometheus", R"(tidemark_suite_status{suite="missing.yaml"} 4)"},
                                                {"github", "::error file=missing.yaml"}}));
  write("out", "green");
  CHECK(run({"verify", "missing.yaml", "--report", format + "=out"}).code == 2);
  CHECK_SAYS(read_file("out", 1), sign);
}

TEST_CASE("a report never replaces a repository", "[report]") {
  const Sandbox sandbox;
  const std::string file = GENERATE("r.db", "r.json");
  record_days("m", 0, {1}, {"--repo", file});
  CHECK(cli({"history", "--repo", file, "--report", "json=" + file}).code == 2);
  CHECK(must({"repo", "check", file}).json["points"] == 1);
}

TEST_CASE("record reads what history writes", "[report]") {
  const Sandbox sandbox;
  record_days("mean(a, where=\"b = 'x'\")", 0, {-1.5, 0.1}, {"--tag", "env=a,b"});
  record_days("cpu", 0, {3});
  const std::string format = GENERATE("csv", "json");
  const std::string listed = run({"history", "--format", format}).out;
  write("copy." + format, format == "csv" ? listed : strict_json(parse_json(listed)["points"]));
  must({"record", "copy." + format, "--repo", "copy.db"});
  CHECK(must({"history", "--repo", "copy.db"}).json == must({"history"}).json);
}

TEST_CASE("a command line that cannot be parsed replaces an earlier report too", "[report]") {
  const Sandbox sandbox;
  write("checks.xml", "green");
  CHECK(cli({"verify", "s.yaml", "--at", "", "--report", "junit=checks.xml"}).code == 2);
  CHECK_SAYS(read_file("checks.xml", 1), "<error");
}

TEST_CASE("history's CSV keeps awkward tags, and a null segment apart from its total", "[report]") {
  const Sandbox sandbox;
  write("d.csv", "id,site\n1,\n2,-5\n3,\"a\tb\"\n");
  write("s.yaml",
        "source: d.csv\ntags: {value: x, tags: y}\nchecks: [{metric: size}, {metric: size, by: site}, {schema: true}]");
  must({"verify", "s.yaml"});
  must({"history", "--report", "csv=out.csv"});
  const Ran stored = must({"history", "--metric", "size"});
  must({"record", "out.csv", "--repo", "copy.db"});
  for (const char* key : {"tags", "value"})
    CHECK(must({"history", "--repo", "copy.db"}).each("points", key) == stored.each("points", key));
}

TEST_CASE("a report never replaces what the command reads", "[report]") {
  const Sandbox sandbox;
  write("s.yaml", "checks: [{metric: m}]");
  CHECK(cli({"report", "--suite", "s.yaml", "-o", "s.yaml"}).code == 2);
  CHECK(cli({"verify", "s.yaml", "--report", "json=./s.yaml"}).code == 2);
  CHECK(read_file("s.yaml", 1) == "checks: [{metric: m}]");
}

TEST_CASE("JUnit fails where --fail-on does", "[report]") {
  const Sandbox sandbox;
  write("d.csv", "id\n1\n");
  write("s.yaml", "source: d.csv\nchecks: [{metric: size, expect: 2, level: warning}]");
  CHECK_SAYS(run({"verify", "s.yaml", "--format", "junit"}).out, R"(failures="0")");
  CHECK_SAYS(run({"verify", "s.yaml", "--format", "junit", "--fail-on", "warn"}).out, R"(failures="1")");
}

TEST_CASE("the page counts an unreadable source, and forgets an error that is over", "[report]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [{metric: size, by: site}]");
  CHECK_SAYS(run({"verify", "s.yaml", "--at", date(0), "--format", "html"}).out, "<title>s: 1 could not be evaluated");
  write("d.csv", "id\n1\n");
  REQUIRE(cli({"verify", "s.yaml", "--at", date(0)}).code == 3);
  write("d.csv", "id,site\n1,a\n");
  must({"verify", "s.yaml", "--at", date(1)});
  const std::string page = run({"report", "--suite", "s.yaml"}).out;
  CHECK_SAYS(page, "<title>s: 1 passed");
  CHECK_SAYS(page, "nothing has been judged since " + date(1));
}

TEST_CASE("a check that was deleted from its suite keeps no page red", "[report]") {
  const Sandbox sandbox;
  write("d.csv", "id\n1\n");
  write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [{metric: size}, {metric: sum(id), expect: 2}]");
  REQUIRE(cli({"verify", "s.yaml", "--at", date(0)}).code == 1);
  write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [{metric: size}]");
  const std::string page = run({"report", "--suite", "s.yaml"}).out;
  CHECK_SAYS(page, "<title>s: 1 passed");
  CHECK_SAYS(page, "its suite no longer has this check");
  CHECK_FALSE(contains(page, "<h2>Incidents"));
  must({"verify", "s.yaml", "--at", date(1)});
  CHECK_SAYS(run({"report"}).out, ": 1 passed</title>");
}

}  // namespace
}  // namespace tidemark
