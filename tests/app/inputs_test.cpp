#include "support/fixtures.hpp"

namespace tidemark {
namespace {

TEST_CASE("no report is written over what a suite reads", "[app]") {
  const Sandbox sandbox;
  struct Case {
    std::string why, suite, report;
  };
  const Case row = GENERATE(values<Case>({
      {"the source", "source: d.csv\nchecks: [{metric: size}]", "d.csv"},
      {"a file of a glob", "source: {path: 'n/*.csv'}\nchecks: [{metric: size}]", "n/2025-03-03.csv"},
      {"another night's file", "source: n/{date}.csv\nchecks: [{metric: size}]", "n/2025-03-03.csv"},
      {"a reference", "source: n/*.csv\nchecks: [{metric: 'foreign_key(id, references=d.csv)'}]", "d.csv"},
      {"a pattern's events", "checks: [{pattern: {events: d.csv, time_column: t, steps: [{name: a}]}}]", "d.csv"},
      {"a calendar", "checks: [{metric: m, anomaly: {type: auto, holidays: [h.ics]}}]", "h.ics"},
      {"a suite with a mistake", "source: d.csv\nchecks: [{metric: sizes}]", "d.csv"},
      {"a suite that is no YAML", "source: d.csv\nchecks: [{metric: size}", "d.csv"},
  }));
  const std::string stray_flag = GENERATE("--dry-run", "--misspelt");
  CAPTURE(row.why, stray_flag);
  write("job/s.yaml", row.suite);
  for (const char* file : {"job/d.csv", "job/n/2025-03-03.csv", "job/h.ics"}) write(file, "id\n1\n");
  CHECK(cli({"verify", "job/s.yaml", stray_flag, "--report", "csv=job/" + row.report}).code == 2);
  CHECK(read_file("job/" + row.report, 1) == "id\n1\n");
}

TEST_CASE("a report may not become tomorrow's data, but may lie beside it", "[app]") {
  const Sandbox sandbox;
  write("s.yaml",
        "# --report json=out.json\nsource: '*.csv'\nchecks: [{metric: 'pattern_match(id, pattern=\"*.*\")'}]");
  write("d.csv", "id\nx\n");
  CHECK_SAYS(cli({"verify", "s.yaml", "--report", "csv=out.csv"}).said, "a file that the command reads");
  CHECK_FALSE(file_exists("out.csv"));
  write("out.json", "last night's");
  cli({"verify", "s.yaml", "--report", "json=out.json"});
  CHECK_SAYS(read_file("out.json", 1), "\"schema\"");
}

}  // namespace
}  // namespace tidemark
