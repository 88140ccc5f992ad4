#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "support/fixtures.hpp"
#include "support/process.hpp"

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

TEST_CASE("a text that names no input does not keep a report from its file", "[app]") {
  const Sandbox sandbox;
  write("s.yaml", "name: out\nsource: d.csv\nchecks: [{metric: size}]");
  write("d.csv", "id\n1\n");
  write("out", "last night's");
  CHECK(cli({"verify", "s.yaml", "--report", "junit=out"}).code == 0);
}

TEST_CASE("data is spared also where it comes through standard input, or its suite does", "[app]") {
  const Sandbox sandbox;
  write("d.csv", "id\n1\n");
  const auto from_file = [] { ::dup2(::open("d.csv", O_RDONLY), STDIN_FILENO); };
  CHECK(Process{{"analyze", "-", "--metric", "size", "--report", "csv=d.csv"}, from_file}.wait() == 2);
  const std::string suite = "{source: " + canonical_path("d.csv") + ", checks: [{metric: size}]}";
  const auto from_pipe = [&] {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0 || ::write(ends[1], suite.data(), suite.size()) < 0) return;
    ::close(ends[1]);
    ::dup2(ends[0], STDIN_FILENO);
  };
  CHECK(Process{{"verify", "/dev/stdin", "--report", "csv=d.csv"}, from_pipe}.wait() == 3);
  CHECK(cli({"init", "d.csv", "-o", "d.csv", "--force"}).code == 2);
  CHECK(read_file("d.csv", 1) == "id\n1\n");
}

}  // namespace
}  // namespace tidemark
