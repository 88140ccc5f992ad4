#include "cli/run.hpp"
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
  CHECK(plain.starts_with("FAIL   rows [who==1+1]\n       2, expected 1\n"));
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

TEST_CASE("a failed command replaces the report of an earlier run", "[report]") {
  const Sandbox sandbox;
  write("out.xml", "green");
  CHECK(run({"verify", "missing.yaml", "--report", "junit=out.xml"}).code == 2);
  CHECK_SAYS(read_file("out.xml", 1), R"(errors="1")");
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

}  // namespace
}  // namespace tidemark
