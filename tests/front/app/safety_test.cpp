#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "front/cli/run.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/process.hpp"

namespace tidemark {
namespace {

void write_passing_suite(const std::string& more = "") {
  write("d.csv", "id,v\n1,5\n");
  write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [{metric: sum(v), expect: '< 10'}]\n" + more);
}

TEST_CASE("a stray date gives backfill no decades of empty nights", "[app]") {
  const Sandbox sandbox;
  std::string rows = "t\n" + std::string{GENERATE("1970-01-01\n", "1900-01-01\n1970-01-01\n", "2026-11-01\n")};
  for (int night = 0; night < 10; night += 2) rows += date(night) + "\n";
  write("d.csv", rows);
  write("s.yaml", "source: d.csv\ntime_column: t\nchecks: [metric: size]");
  CHECK_SAYS(must({"backfill", "s.yaml"}).said, "stray dates");
  CHECK(must({"history"}).each("points", "value") == "1 0 1 0 1 0 1 0 1");
}

TEST_CASE("YAML that yaml-cpp would swallow or chew on for ever is a mistake", "[app]") {
  const Sandbox sandbox;
  const auto [text, words] = GENERATE(table<std::string, std::string>(
      {{"checks:\n  - metric: size\n    name: \"has rows\n  - metric: sum(v)\n", "s.yaml:3: a quote opens here"},
       {"checks:\n  - metric: size\n    name: 'it\n", "s.yaml:3: a quote opens here"},
       {"{checks: [{metric: size}]},\n", "no place here"},
       {",", "no place here"}}));
  write("s.yaml", text);
  CHECK_SAYS(cli({"lint", "s.yaml"}).said, words);
}

TEST_CASE("a report to standard output adds to the log behind it", "[app]") {
  const Sandbox sandbox;
  write_passing_suite();
  write("job.log", "an earlier line\n");
  Process process{{"verify", "s.yaml", "--report", "markdown=/dev/stdout"},
                  [] { ::dup2(::open("job.log", O_WRONLY | O_APPEND), STDOUT_FILENO); }};
  CHECK(process.wait() == 0);
  CHECK(read_file("job.log", 1).starts_with("an earlier line\n###"));
}

TEST_CASE("a run that is ended leaves no green report", "[app]") {
  const Sandbox sandbox;
  const auto [number, format] = GENERATE(table<int, std::string>({{SIGKILL, "junit"}, {SIGTERM, "prometheus"}}));
  write_passing_suite();
  must({"verify", "s.yaml", "--report", format + "=report", "--report", "json=sign"});
  const std::string green = read_file("report", 1);
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const Descriptor reading{ends[0]};
  const Descriptor writing{ends[1]};
  Process process{{"verify", "s.yaml", "--source", "-", "--report", format + "=report", "--report", "json=sign"},
                  [&] { ::dup2(reading.number(), STDIN_FILENO); }};
  // More than a pipe holds, so that the program has begun to read when this returns.
  const std::string rows(1 << 20, '\n');
  REQUIRE(::write(writing.number(), rows.data(), rows.size()) > 0);
  CHECK_SAYS(read_file("sign", 1), "did not finish");
  process.signal(number);
  process.wait();
  CHECK(read_file("report", 1) != green);
}

TEST_CASE("a repository that is out of reach, emptied or half copied does not pass for a sound one",
          "[app][repository]") {
  const Sandbox sandbox;
  write_passing_suite();
  std::filesystem::create_symlink("volume/history.json", "h.json");
  CHECK(cli({"verify", "s.yaml", "--repo", "h.json"}).code == 3);
  CHECK(std::filesystem::is_symlink("h.json"));

  write("tidemark.db", "");
  CHECK(cli({"repo", "check"}).code == 3);
  CHECK_SAYS(must({"verify", "s.yaml"}).said, "was empty, and starts anew");

  record_days("m", 0, std::vector<double>(20'000, 1.5));
  CHECK(Process{{"repo", "copy", "tidemark.db", "backup.db"}, [] { set_limit(RLIMIT_FSIZE, 100'000); }}.wait() == 3);
  CHECK(cli({"repo", "check", "backup.db"}).code == 3);
}

TEST_CASE("Deequ gets only what it can load and will not mistake, and its rewrite is noticed", "[app][repository]") {
  const Sandbox sandbox;
  write("d.csv", "k,v\na,1\n");
  write("s.yaml", R"(source: d.csv
repository: h.json
checks:
  - {metric: size}
  - {metric: size, by: k}
  - metric: interquartile_range(v)
  - metric: {type: pattern_match, column: k, pattern: '(?P<letter>a)'}
  - metric: {type: pattern_match, column: k, pattern: '^[a-z]{1,2}\d*$'})");
  write(".h.json.crc", "stale");
  must({"verify", "s.yaml"});
  CHECK_FALSE(file_exists(".h.json.crc"));
  Node results = parse_json(read_file("h.json", 1));
  Names analyzers;
  for (Node& result : results.items()) {
    result.erase("tidemark");
    for (const Node& entry : result["analyzerContext"]["metricMap"].list())
      analyzers.push_back(entry["analyzer"]["analyzerName"].text());
  }
  CHECK(analyzers == Names{"PatternMatch", "Size"});
  CHECK(must({"history", "--repo", "h.json"}).json["points"].list().size() == 5);
  write("h.json", stored_json(results));
  CHECK_SAYS(must({"verify", "s.yaml"}).said, "was rewritten without");
  CHECK_FALSE(contains(must({"verify", "s.yaml"}).said, "was rewritten"));
}

TEST_CASE("a time ahead of the clock is called that", "[app]") {
  const Sandbox sandbox;
  write("d.csv", "t\n2025-03-01 09:00\n");
  write("s.yaml", "source: d.csv\nchecks: [{metric: freshness(t), max_age: 2h}]");
  CHECK_SAYS(must({"verify", "s.yaml", "--at", "2025-03-01T03:00Z"}).said, "6h ahead of the clock");
}

TEST_CASE("runs with other tags have gauges of their own", "[app][report]") {
  const Sandbox sandbox;
  write_passing_suite("dataset: d");
  CHECK_SAYS(run({"verify", "s.yaml", "--format", "prometheus"}).out, R"(tidemark_suite_status{suite="d"} 0)");
  CHECK_SAYS(run({"verify", "s.yaml", "--format", "prometheus", "--tag", "region=eu"}).out,
             R"(tidemark_suite_status{suite="d",tag_region="eu"} 0)");
}

TEST_CASE("odd names come back from Prometheus's text, our CSV and a flag", "[app]") {
  const Sandbox sandbox;
  write("d.prom", "{\"@http.requests\",\"paid (1=yes)\"=\"web\",\"-a\"=\"b\"} 5 1773014400000\n");
  must({"record", "d.prom"});
  write("p.csv", run({"history", "--format", "csv"}).out);
  must({"record", "p.csv", "--repo", "back.db"});
  const Node point = must({"history", "--repo", "back.db", "--tag", "paid (1\\=yes)=web"}).item("points");
  CHECK(point["metric"] == "@http.requests");
  CHECK(point["tags"] == Node::Map{{"paid (1=yes)", "web"}, {"-a", "b"}});
}

TEST_CASE("a name pattern and a window of tiny steps both end", "[app][rule]") {
  const Sandbox sandbox;
  write("p.csv", "time,entity,value\n2025-03-01,checkout-service-canary-eu-west-1a-7f9c6d5b8,5\n");
  CHECK(cli({"detect", "p.csv", "--metric", "m", "--window",
             R"({op: ">", threshold: 1, exclude_pattern: '([a-z0-9]+-?)+\.test'})"})
            .code == 1);
  write("p.csv", "time,value\n2025-03-01,2\n2025-03-02,2\n");
  CHECK_SAYS(
      cli({"detect", "p.csv", "--metric", "m", "--window", R"({op: ">", threshold: 1, step: 1ms, period: 10000000})"})
          .said,
      "limit of 1,000,000 steps");
}

TEST_CASE("Slack hears of a problem among many recoveries", "[app][notify]") {
  const Sandbox sandbox;
  HttpServer server;
  write("s.yaml",
        "source: d.csv\nevery: 1d\nchecks: [{metric: sum(v), by: k, expect: 0}]\nnotify: {format: slack, url: '" +
            server.url() + "'}");
  for (const int night : {0, 1}) {
    std::string rows = fmt::format("k,v\nz,{}\n", night);
    for (int key = 0; key < 30; ++key) rows += fmt::format("k{},{}\n", key, 1 - night);
    write("d.csv", rows);
    cli({"verify", "s.yaml", "--at", date(night)});
  }
  CHECK(std::ranges::any_of(server.requests(), [](const auto& request) { return contains(request.body, "k=z"); }));
}

TEST_CASE("each of several suites has its examples, though it let go of its data", "[app]") {
  const Sandbox sandbox;
  for (const std::string name : {"a", "b"}) {
    write(name + ".csv", "id,v\n1,\n2,NA\n3,4\n");
    write(name + ".yaml",
          fmt::format("dataset: {0}\nsource: {0}.csv\nchecks: [{{metric: completeness(v), expect: 1}}]", name));
  }
  const Ran ran = cli({"verify", "a.yaml", "b.yaml"});
  CHECK(ran.item("checks", 1)["examples"].list().size() == 2);
  CHECK(ran.json["notices"].list().size() == 3);
}

}  // namespace
}  // namespace tidemark
