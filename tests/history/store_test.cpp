#include <sqlite3.h>

#include <cmath>
#include <thread>

#include "history/deequ/deequ.hpp"
#include "history/ledger/ledger.hpp"
#include "history/ledger/maintenance.hpp"
#include "history/open/open_store.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"
#include "tidemark/repository.hpp"

namespace tidemark {
namespace {

void put_days(Store& store, SeriesId series, int count) {
  for (int i = 0; i < count; ++i) {
    const StoredPoint point{day(i), static_cast<double>(i)};
    store.put_points(series, {&point, 1});
  }
}

std::string values(const std::vector<StoredPoint>& points) {
  Names texts;
  for (const StoredPoint& point : points)
    texts.push_back(point.structure.empty() ? exact_number(point.value) : point.structure);
  return join(texts, " ");
}

TEST_CASE("every store keeps the same contract", "[repository]") {
  const Sandbox sandbox;
  const std::string location = fresh_database(GENERATE(from_range(at_hand({"r.db", "r.json", "memory:", "postgres"}))));
  CAPTURE(location);
  auto store = open_store(Address{location}, Access::write);
  const Metric mean = Metric::named("mean(Amount)");
  const Tags tags{{"env", "prod"}, {"odd \"name\"", ""}};
  {
    Transaction writing{*store, Access::write};
    const SeriesId id = store->add_series(mean, tags);
    put_days(*store, id, 5);
    put_days(*store, store->add_series(Metric::named("cpu"), {{"env", "dev"}}), 1);
    store->put_verdict(id, {.time = day(9),
                            .check = {"s", "c"},
                            .check_name = "c > 1",
                            .status = Status::fail,
                            .reason = Reason::below,
                            .lower = 1,
                            .score = 2.5,
                            .message = "low"});
    for (const int number : {3, 1, 2}) store->put_record(id, {"k", number == 2 ? "b" : "a", day(number), R"({"n":1})"});
    const StoredPoint table{day(0), k_no_value, R"({"a":"text"})"};
    store->put_points(store->add_series(Metric::named("schema"), {}), {&table, 1});
    writing.commit();
  }
  if (location != "memory:") store = open_store(Address{location}, Access::read);
  std::optional<Transaction> transaction{std::in_place, *store, Access::write};
  const SeriesId id = store->series_id(Metric::named("mean(amount)"), tags).value_or(-1);

  SECTION("ranges are inclusive, and last keeps the newest, oldest first") {
    CHECK(values(store->points(id, {day(1), day(3)}, k_all)) == "1 2 3");
    CHECK(values(store->points(id, before(day(4)), 2)) == "2 3");
    CHECK(store->points(id, {day(3), day(1)}, k_all).empty());
  }
  SECTION("tags match as a subset, with their case") {
    REQUIRE(store->find_series(&mean, {{"env", "prod"}}).size() == 1);
    CHECK(store->find_series(&mean, {})[0].metric == "mean(Amount)");
    CHECK(store->find_series(nullptr, {{"env", "dev"}}).at(0).metric == "cpu");
    CHECK(store->find_series(nullptr, {{"env", "PROD"}}).empty());
    CHECK_FALSE(store->series_id(mean, {{"env", "prod"}}));
  }
  SECTION("a verdict needs no point, and a structure is kept") {
    const StoredVerdict verdict = store->verdicts(id, {}).at(0);
    CHECK(verdict.time == day(9));
    CHECK(verdict.status == Status::fail);
    CHECK(verdict.check_name == "c > 1");
    CHECK(verdict.reason == Reason::below);
    CHECK(verdict.score == 2.5);
    CHECK(verdict.lower == 1);
    CHECK(std::isinf(verdict.upper));
    CHECK(values(store->points(store->add_series(Metric::named("schema"), {}), {}, k_all)) == R"({"a":"text"})");
  }
  SECTION("records are found by kind, name and time") {
    CHECK(store->records(id, "k", "a", {}, 1).at(0).time == day(3));
    CHECK(store->records(id, "k", {}, before(day(3)), 1).at(0).name == "b");
    store->erase_record(id, {"k", "a", day(3)});
    CHECK(store->records(id, "k", {}, {}, k_all).size() == 2);
  }
  SECTION("saving again replaces, and what is not committed never happened") {
    const StoredPoint again{day(2), 20};
    store->put_points(id, {&again, 1});
    store->erase_points(id, before(day(1)));
    store->erase_verdicts(id, {});
    CHECK(values(store->points(id, {}, k_all)) == "1 20 3 4");
    transaction.reset();
    const Transaction reading{*store, Access::read};
    CHECK(values(store->points(id, {}, k_all)) == "0 1 2 3 4");
    CHECK(store->verdicts(id, {}).size() == 1);
  }
  SECTION("pruning keeps marks and open alarms") {
    Ledger ledger{*store};
    ledger.put(id, Mark{MarkKind::exclude, day(0)});
    ledger.put(id, AlarmEvent{{"s", "open"}, day(0)});
    ledger.put(id, AlarmEvent{{"s", "closed"}, day(0)});
    ledger.put(id, AlarmEvent{{"s", "closed"}, day(1), {.problem = false}});
    transaction->commit();
    CHECK(prune_store(*store, {.keep_last = 2, .dry_run = true}).points == 3);
    CHECK(prune_store(*store, {.older_than = day(2), .keep_last = 2}).points == 2);
    const Transaction reading{*store, Access::read};
    CHECK(values(store->points(id, {}, k_all)) == "2 3 4");
    CHECK(ledger.all<Mark>(id).size() == 1);
    REQUIRE(ledger.all<AlarmEvent>(id).size() == 1);
    CHECK(ledger.all<AlarmEvent>(id)[0].check.key == "open");
  }
}

TEST_CASE("writers that start at once lose nothing", "[repository]") {
  const Sandbox sandbox;
  const std::string location = GENERATE("r.db", "r.json");
  {
    std::vector<std::jthread> writers;
    writers.reserve(8);
    for (int i = 0; i < 8; ++i) {
      writers.emplace_back([&location, i] {
        const Repository::Sample sample{{"m"}, {day(i), 1}};
        Repository::open_or_create(location).save({&sample, 1});
      });
    }
  }
  CHECK(Repository::open(location).history({"m"}).size() == 8);
}

TEST_CASE("a damaged, foreign or newer file is refused and left as it is", "[repository]") {
  const Sandbox sandbox;
  const auto [file, change, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"r.db", "PRAGMA user_version = 99", "newer"},
      {"r.db", "PRAGMA application_id = 0", "not a Tidemark repository"},
      {"r.db", "", "damaged"},
      {"r.json", "\"version\": 99", "newer"},
      {"r.json", "", "damaged"},
  }));
  record_days("m", 0, {1, 2}, {"--repo", file});
  const std::string sound = read_file(file, 1);
  if (change.starts_with("PRAGMA")) {
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    sqlite3_exec(database, change.c_str(), nullptr, nullptr, nullptr);
    sqlite3_close(database);
  } else {
    write(file, change.empty() ? sound.substr(0, sound.size() / 2) : replace_all(sound, "\"version\": 3", change));
  }
  const std::string content = read_file(file, 1);
  for (const Names& words :
       {Names{"record", "--metric", "m", "--value", "3", "--repo", file}, Names{"repo", "check", file}}) {
    const Ran ran = cli(words);
    CHECK(ran.code == 3);
    CHECK_SAYS(ran.said, cause);
  }
  CHECK((read_file(file, 1) == content));
}

/// Each entry of a Deequ file with its result's key.
Node::List entries_of(const std::string& path) {
  Node::List entries;
  const Node results = parse_json(read_file(path, 10));
  for (const Node& result : results.list()) {
    for (const Node& entry : result["analyzerContext"]["metricMap"].list())
      entries.emplace_back(Node::List{result["resultKey"], entry});
  }
  return entries;
}

TEST_CASE("Deequ's files survive a copy to SQLite and back", "[repository]") {
  const Sandbox sandbox;
  const std::string original =
      read_file(project_file("tests/recorded/deequ/") + GENERATE("repository.json", "repository-nonfinite.json"), 10);
  write("in.json", replace_all(original, R"("analyzerName": "Size")",
                               GENERATE(R"("analyzerName": "Size")", R"("analyzerName": "FromTheFuture")")));
  must({"repo", "copy", "in.json", "r.db"});
  must({"repo", "copy", "r.db", "out.json"});
  CHECK(std::ranges::is_permutation(entries_of("in.json"), entries_of("out.json")));
}

TEST_CASE("we write each analyzer as Deequ does", "[repository]") {
  for (const Node& pair : entries_of(project_file("tests/recorded/deequ/repository.json"))) {
    Node entry = pair.list()[1];
    const DeequEntry decoded = decode_deequ(entry, {}).value_or(DeequEntry{});
    CAPTURE(entry);
    REQUIRE(decoded.metric.analyzer() != nullptr);
    const bool loses_filter =
        decoded.metric.analyzer()->in_deequ == InDeequ::without_where && !decoded.metric.where().empty();
    if (loses_filter || decoded.metric.is("interquartile_range")) {
      CHECK_FALSE(encode_deequ(decoded.metric, decoded.point));
      continue;
    }
    if (decoded.metric.is("compliance")) entry.entry("analyzer").entry("columns") = Node::List{};
    CHECK(encode_deequ(decoded.metric, decoded.point).value_or(Node{}) == entry);
  }
}

TEST_CASE("a column with a backtick keeps its name in JSON", "[repository]") {
  const Sandbox sandbox;
  record_days("sum(a`b)", 0, {1}, {"--repo", "r.json"});
  CHECK(must({"history", "--repo", "r.json"}).each("points", "metric") == "sum(a`b)");
}

TEST_CASE("a file that is no repository yet takes no save that would be lost", "[repository]") {
  const Sandbox sandbox;
  write("r.db", "");
  const std::vector<Repository::Sample> samples{{{"m", {}}, {day(0), 1}}};
  CHECK_REFUSES(Repository::open("r.db").save(samples), Error, "there is no repository");
}

}  // namespace
}  // namespace tidemark
