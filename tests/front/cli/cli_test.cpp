#include "front/cli/arguments.hpp"
#include "front/cli/run.hpp"
#include "logic/model/catalog.hpp"
#include "logic/strategy/registry.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

std::string manual(const std::string& path) { return replace_all(read_file(project_file(path), 1), "\\-", "-"); }

TEST_CASE("the manual has every command, flag, metric and strategy", "[cli]") {
  const std::string page = manual("man/tidemark.1");
  for (const Command& command : commands()) {
    CAPTURE(command.name);
    CHECK(contains(page, command.name));
    for (const FlagInfo& flag : command.flags()) CHECK_SAYS(page, flag.name);
  }
  for (const std::string& type : analyzer_types()) CHECK_SAYS(manual("docs/metrics.md"), "`" + type);
  for (const StrategyInfo& info : strategy_catalog()) {
    CHECK_SAYS(manual("man/tidemark-suite.5"), ".BR " + info.type);
    for (const std::string& parameter : info.parameters) CHECK_SAYS(manual("man/tidemark-suite.5"), parameter);
  }
}

TEST_CASE("each command's help has an example that parses", "[cli]") {
  for (const Command& command : commands()) {
    CHECK_SAYS(run(split(command.name + " --help", ' ')).out, "tidemark " + command.name + " " + command.example);
    CHECK(parse_arguments(split(command.name + " " + command.example, ' ')).command == &command);
  }
}

TEST_CASE("a wrong command gets one JSON error with the next step, and creates nothing", "[cli]") {
  const Sandbox sandbox;
  const auto [line, code, hint] = GENERATE(table<std::string, int, std::string>({
      {"verfy s.yaml", 2, "'verify'"},
      {"history --metrc size", 2, "'--metric'"},
      {"history --from 2026-13-01", 2, "2026-03-09"},
      {"history --from 2026-03-02 --to 2026-03-01", 2, "swap"},
      {"record --metric m --value 1,5", 2, "1234.5"},
      {"record --metric m --value 1 --tag env", 2, "env=prod"},
      {"analyze d.csv --metric min(a)", 2, "'minimum'"},
      {"repo prune", 2, "--dry-run"},
      {"history", 3, "--repo"},
      {"mark exclude", 3, "--repo"},
      {"analyze d.csv --metric size", 3, "path"},
  }));
  CAPTURE(line);
  const Ran ran = cli(split(line, ' '));
  CHECK(ran.code == code);
  CHECK_SAYS(ran.json["error"]["hint"].text(), hint);
  CHECK_FALSE(file_exists("tidemark.db"));
}

TEST_CASE("match takes a nested key, and shows its events whole", "[cli]") {
  const Sandbox sandbox;
  write("p.yaml", "{time_column: t, key: user.id, steps: [{name: fail, where: NOT ok, times: 2, inner: consecutive}]}");
  write("e.jsonl", R"({"t": "2026-03-09 10:00:01", "user": {"id": 7}, "ok": false}
{"t": "2026-03-09 10:00:02", "user": {"id": 8}, "ok": true}
{"t": "2026-03-09 10:00:03", "user": {"id": 7}, "ok": false}
)");
  const Node found = cli({"match", "p.yaml", "e.jsonl"}).item("matches");
  CHECK(found["key"]["user.id"] == "7");
  CHECK(found["steps"]["fail"].list().at(1)["t"] == "2026-03-09T10:00:03Z");
}

TEST_CASE("matching nothing is an error, but for history", "[cli]") {
  const Sandbox sandbox;
  record_days("cpu.idle", 0, {1, 2, 3});
  write("s.yaml", "checks: [{name: idle, metric: cpu.idle}]");
  CHECK(cli({"verify", "s.yaml", "--only", "idel"}).code == 2);
  CHECK(cli({"mark", "exclude", "--at", date(7)}).code == 3);
  CHECK(cli({"detect", "--metric", "cpu.idel", "--strategy", "auto"}).code == 3);
  CHECK(cli({"detect", "--strategy", "batch_normal"}).code == 3);
  CHECK(cli({"detect", "--strategy", "batch_normal", "--from", date(7)}).code == 0);
  CHECK_SAYS(must({"history", "--metric", "cpu.idel"}).said, "did you mean 'cpu.idle'");
}

TEST_CASE("the sample nights fail where their README says", "[cli]") {
  const Sandbox sandbox;
  const std::string suite = project_file("sample-data/orders/orders.yaml");
  must({"backfill", suite, "--time-column", "created_at", "--repo", "r.db"});
  Names failures;
  const Ran backtest = must({"backtest", suite, "--repo", "r.db"});
  for (const Node& check : backtest.json["checks"].list()) {
    for (const Node& failure : check["failures"].list()) {
      if (failure["status"] == "fail")
        failures.push_back(check["name"].text() + " " + failure["time"].text().substr(0, 10));
    }
  }
  CHECK(failures == Names{"row count 2026-03-24", "emails are filled in 2026-03-27"});
}

TEST_CASE("the sample hosts raise alarms for web-2 alone", "[cli]") {
  const Sandbox sandbox;
  const std::string suite = project_file("sample-data/hosts/hosts.yaml");
  must({"record", project_file("sample-data/hosts/metrics.csv")});
  CHECK(cli({"verify", suite, "--repo", "tidemark.db", "--at", "2026-03-09T10:29:00Z"}).code == 0);
  CHECK(cli({"verify", suite, "--repo", "tidemark.db", "--at", "2026-03-09T10:59:00Z"}).code == 1);
  CHECK(must({"history", "--events", "--tag", "entity=web-2"}).json["events"].list().size() == 8);
  CHECK(must({"history", "--events"}).json["events"].list().size() == 8);
}

}  // namespace
}  // namespace tidemark
