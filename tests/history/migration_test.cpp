#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "history/ledger/ledger.hpp"
#include "history/legacy/format_1.hpp"
#include "history/open/open_store.hpp"
#include "history/sql/sql_schema.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/process.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

std::size_t version_of(const std::string& location) {
  if (!location.ends_with(".json")) return format_version(*open_database(Address{location}, {}));
  return static_cast<std::size_t>(parse_json(read_file(location, 1)).list().back()["tidemark"]["version"].number());
}

std::string format_1_store() {
  return restore_stored("1", GENERATE(from_range(at_hand({"sqlite.db", "deequ.json", "postgres"}))));
}

void write_its_suite(const std::string& hook) {
  write("suite.yaml", replace_all(read_file(project_file("tests/stored/1/suite.yaml"), 1), "${HOOK}", hook));
  write("part-1.csv", "city,amount\nKöln,1\n,1\n");
}

Node all_stored(const std::string& location) {
  return Node::List{must({"history", "--repo", location}).json, must({"history", "--events", "--repo", location}).json,
                    must({"repo", "check", location}).json};
}

TEST_CASE("reading leaves format 1 as it is, and so does a writer that fails", "[repository]") {
  const Sandbox sandbox;
  const std::string location = format_1_store();
  write_its_suite("http://unused.invalid");
  const Node before = all_stored(location);
  for (Names words : {Names{"verify", "suite.yaml", "--dry-run"}, Names{"backtest", "suite.yaml"}, Names{"report"},
                      Names{"repo", "prune", "--keep-last", "1", "--dry-run"}}) {
    words.insert(words.end(), {"--repo", location});
    must(words);
  }
  CHECK(cli({"mark", "exclude", "--metric", "none", "--repo", location}).code == 3);
  CHECK(version_of(location) == 1);
  CHECK(all_stored(location) == before);
}

TEST_CASE("the migration keeps every row, and what Deequ reads", "[repository]") {
  const Sandbox sandbox;
  const std::string location = format_1_store();
  const auto deequs_part = [&] {
    Node results = location.ends_with(".json") ? parse_json(read_file(location, 1)) : Node::List{};
    for (Node& result : results.items()) result.erase("tidemark");
    return results;
  };
  const Node before = Node::List{all_stored(location), deequs_part()};
  must({"mark", "retire", "--metric", "schema", "--repo", location});
  must({"mark", "clear", "--metric", "schema", "--repo", location});
  CHECK(version_of(location) == k_format_version);
  CHECK(Node{Node::List{all_stored(location), deequs_part()}} == before);
}

TEST_CASE("a check takes over the alarms, verdicts and cursors of its name in format 1", "[repository]") {
  const Sandbox sandbox;
  const std::string location = format_1_store();
  HttpServer hook;
  write_its_suite(hook.url());
  write("part-1.csv", "city,amount\nKöln,9\n,9\n" + std::string{"Köln,9\nKöln,9\nKöln,9\nKöln,9\nKöln,9\n"});
  CHECK(cli({"verify", "suite.yaml", "--repo", location, "--at", "2026-03-03"}).code == 1);
  CHECK(must({"history", "--events", "--metric", "size", "--repo", location}).each("events", "step") == "1 2");

  const auto store = open_store(Address{location}, Access::read);
  const Transaction reading{*store, Access::read};
  const Ledger ledger{*store};
  const auto series = store->series_id(Metric::named("mean(amount)"), {{"dataset", "shop"}, {"city", "Köln"}});
  const CheckId id{"shop", "mean(amount) [window] by city"};
  CHECK(ledger.named<Cursor>(series, CursorId{id}.name()).size() == 3);
  CHECK(std::ranges::count(store->verdicts(series.value(), {}), id, &StoredVerdict::check) == 3);
}

TEST_CASE("a migration that is killed leaves format 1 whole", "[repository]") {
  const Sandbox sandbox;
  const std::string location = format_1_store();
  const Node before = all_stored(location);
  const pid_t child = ::fork();
  if (child == 0) {
    const auto store = open_store(Address{location}, Access::write);
    const Transaction writing{*store, Access::write};
    Ledger ledger{*store};
    ledger.put(ledger.add_run_series({}), Mark{});
    std::raise(SIGKILL);
  }
  int status = 0;
  REQUIRE(::waitpid(child, &status, 0) == child);
  REQUIRE(WTERMSIG(status) == SIGKILL);
  CHECK(version_of(location) == 1);
  CHECK(all_stored(location) == before);
}

TEST_CASE("a read-only store of format 1 can be read", "[repository]") {
  const Sandbox sandbox;
  const std::string location = restore_stored("1", GENERATE("sqlite.db", "deequ.json"));
  std::filesystem::permissions(".", std::filesystem::perms{0555});
  std::filesystem::permissions(location, std::filesystem::perms{0444});
  Process reader{{"history", "--repo", location}, as_plain_user};
  CHECK(reader.wait() == 0);
  CHECK_SAYS(reader.said(), "4, expected at most 3");
  std::filesystem::permissions(".", std::filesystem::perms::owner_all);
}

TEST_CASE("format 1's fixed phrases give their reasons", "[repository]") {
  CHECK(reason_in_format_1(Status::warn, "no value: there are no rows to measure") == Reason::no_value);
  CHECK(reason_in_format_1(Status::fail, "no new point: the newest point, of 2026-03-01, is 1d old") ==
        Reason::overdue);
  CHECK(reason_in_format_1(Status::fail, "learning: 0 of 7; max_learning ended on 2026-03-01") ==
        Reason::learning_expired);
  CHECK(reason_in_format_1(Status::fail, "4, expected at most 3") == Reason::unexpected);
  CHECK(reason_in_format_1(Status::pass, "no value: 1") == Reason::within);
}

TEST_CASE("an alarm of format 1 that no check takes over is ended, once other files have had their turn",
          "[repository]") {
  const Sandbox sandbox;
  const std::string location = restore_stored("1", "sqlite.db");
  write("d.csv", "id\n1\n");
  write("other.yaml", "dataset: shop\nsource: d.csv\nchecks: [{metric: column_count}]");
  for (const auto& [at, statuses] : {std::pair{"2026-03-03", "problem"}, {"2026-03-04", "problem ok"}}) {
    must({"verify", "other.yaml", "--repo", location, "--at", at});
    CHECK(must({"history", "--events", "--metric", "size", "--repo", location}).each("events", "status") == statuses);
  }
}

}  // namespace
}  // namespace tidemark
