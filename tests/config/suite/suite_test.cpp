#include <cstdlib>

#include "support/fixtures.hpp"
#include "support/process.hpp"

namespace tidemark {
namespace {

TEST_CASE("lint lists every mistake with its line", "[suite]") {
  const Sandbox sandbox;
  write("s.yaml", R"(source: d.csv
evry: 1d
checks:
  - {metric: size, anomoly: auto}
  - metric: maen(amount)
  - metric: size
    expect: about 5
  - metric: {type: size, where: "a >"}
  - {metric: size, anomaly: {type: absolute_change}}
  - {metric: histogram(a), expect: 1}
)");
  const Ran ran = cli({"lint", "s.yaml"});
  CHECK(ran.code == 2);
  CHECK(ran.each("errors", "line") == "2 4 5 7 8 9 10");
  for (const char* hint : {"'every'", "'anomaly'", "'mean'"}) CHECK_SAYS(ran.each("errors", "hint"), hint);
}

TEST_CASE("a suite that could be misread is refused", "[suite]") {
  const Sandbox sandbox;
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"checks: []", "needs a list of checks"},
      {"checks:\n  - metric: m\n    expect: '> 1'\n    expect: '< 5'", "appears twice"},
      {"checks:\n  - metric: m\n    expect: != 0", "quotes"},
      {"checks:\n  - metric: m\n    expect:", "has no value"},
      {"checks: [{metric: m}, {metric: m}]", "two checks are named"},
      {"source: d.csv\ntags: {site: a}\nchecks: [{metric: size, by: site}]", "named like a tag"},
      {"tags: {env: '${TIDEMARK_UNSET}'}\nchecks: [{metric: m}]", "TIDEMARK_UNSET is not set"},
      {"checks: [{metric: m, all_of: [{expect: '> 1'}, {expect: '< 5'}]}]", "signs of trouble"},
      {"timezone: localtime\nchecks: [{metric: m}]", "unknown time zone"},
      {"since: 7d\nmax_learning: 14d\nchecks: [{metric: m}]", "moves with the clock"},
      {"repository: '${TIDEMARK_UNSET:-}'\nchecks: [{metric: m}]", "is empty"},
      {"checks: [{metric: m, <<: {expect: '> 1'}, <<: {anomaly: auto}}]", "appears twice"},
      {"checks: [{metric: m, anomaly: 'simple_threshold(upper_bound=1, upper_bound=9)'}]", "given twice"},
  }));
  write("s.yaml", text);
  const Ran ran = cli({"verify", "s.yaml"});
  CHECK(ran.code == 2);
  CHECK_SAYS(ran.said, cause);
  CHECK_FALSE(file_exists("tidemark.db"));
}

TEST_CASE("lint warns of a check that can never fire", "[suite]") {
  const Sandbox sandbox;
  const std::string test = GENERATE("judge: 'stddev(#5) = 3'", "judge: 'lookup(#4,3) > 1'",
                                    "window: {op: '>', threshold: 1, period: 2, count: 3}",
                                    "anomaly: batch_normal, history: {last: 3}", "anomaly: simple_threshold");
  write("s.yaml", "checks: [{metric: m, " + test + "}]");
  CHECK_SAYS(must({"lint", "s.yaml"}).each("warnings", "message"), "can never fire");
}

TEST_CASE("paths start from the suite, and variables stay text", "[suite]") {
  const Sandbox sandbox;
  ::setenv("TIDEMARK_TEST_ENV", "a, b: c}", 1);
  write("job/2026/d.csv", "v\n1\n");
  write("job/s.yaml",
        "source: '{date:%Y}/d.csv'\nrepository: r.db\ntags: {env: '${TIDEMARK_TEST_ENV}', v: 1.10, z: "
        "'${TIDEMARK_UNSET:-$}$${x}'}\nchecks: [{metric: size}]");
  CHECK(must({"verify", "job/s.yaml", "--at", "2026-03-09"}).each("checks", "tags") ==
        R"({"env":"a, b: c}","v":"1.10","z":"$${x}"})");
  CHECK(file_exists("job/r.db"));
}

TEST_CASE("lint does not need a webhook's secret", "[suite]") {
  const Sandbox sandbox;
  write("s.yaml", "notify: '${TIDEMARK_UNSET}'\nchecks: [{metric: m}]");
  CHECK_SAYS(must({"lint", "s.yaml"}).each("warnings", "message"), "TIDEMARK_UNSET is not set");
  CHECK(cli({"verify", "s.yaml"}).code == 2);
}

TEST_CASE("--source leaves the files that metrics name beside the suite", "[suite]") {
  const Sandbox sandbox;
  write("job/s.yaml",
        std::string{GENERATE("", "source: usual.csv\n")} + "checks: [{metric: 'foreign_key(id, references=ids.csv)'}]");
  write("job/ids.csv", "id\n1\n");
  write("d.csv", "id\n1\n");
  CHECK(must({"verify", "job/s.yaml", "--source", "d.csv"}).json["status"] == "pass");
}

TEST_CASE("an empty TIDEMARK_REPO does not fall back to a new file", "[suite]") {
  const Sandbox sandbox;
  Process process{{"record", "--metric", "m", "--value", "1"}, [] { ::setenv("TIDEMARK_REPO", "", 1); }};
  CHECK(process.wait() == 2);
  CHECK_SAYS(process.said(), "TIDEMARK_REPO");
}

}  // namespace
}  // namespace tidemark
