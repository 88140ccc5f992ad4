// History that CI cannot lose: catching up, a folder as a suite, lost history and retries.

#include <filesystem>

#include "support/deliveries.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

Delivery cut_short(int night) {
  Delivery delivery = orders_of(night);
  delivery.rows.resize(10);
  return delivery;
}

std::size_t stored_sizes() {
  return must({"history", "--suite", "s.yaml", "--metric", "size"}).json["points"].list().size();
}

TEST_CASE("a run measures the nights that were skipped, and only tonight sets its exit code", "[catch_up]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}, {metric: completeness(mail), expect: '> 0.5'}]", orders_of, 21);
  Delivery mailless = orders_of(22);
  mailless.fill("mail", "");
  deliver(21, cut_short(21));
  deliver(22, mailless);
  const Ran ran = verify_night(24, orders_of(24));
  CHECK(ran.code == 0);
  CHECK_SAYS(ran.said, "caught up on 2 periods from " + date(21) + ", of which 2 were red");
  CHECK_SAYS(ran.said, date(21) + " was red: 10 rows");
  CHECK(stored_sizes() == 24);

  SECTION("a file that comes late fills its gap, once") {
    deliver(23, orders_of(23));
    CHECK_SAYS(verify_night(25, orders_of(25)).said, "caught up on 1 period from " + date(23));
    CHECK_FALSE(contains(verify_night(28, orders_of(28)).said, "caught up"));
  }
  SECTION("a fault that began on a skipped night is new when it is first told") {
    deliver(28, cut_short(28));
    CHECK(verify_night(29, cut_short(29), {"--fail-on", "new"}).code == 1);
  }
  SECTION("--source and --dry-run store no other night") {
    deliver(25, orders_of(25));
    CHECK_SAYS(verify_night(28, orders_of(28), {"--dry-run"}).said, "caught up on 1 period");
    must({"verify", "s.yaml", "--at", date(28), "--source", "feed/" + date(28) + ".csv"});
    CHECK(stored_sizes() == 25);
  }
  SECTION("what was pruned stays so") {
    must({"repo", "prune", "--suite", "s.yaml", "--keep-last", "10"});
    CHECK_FALSE(contains(verify_night(25, orders_of(25)).said, "caught up"));
  }
}

TEST_CASE("nights that are measured side by side are those measured one by one", "[catch_up]") {
  const Sandbox sandbox;
  for (int night = 0; night < 16; ++night) deliver(night, orders_of(night));
  write("feed/" + date(5) + ".csv", "id,\"placed\n");
  write("s.yaml",
        "{source: 'feed/{date}.csv', every: 1d, checks: [{watch: true}, {metric: sum(amount), by: country}]}");
  CHECK(cli({"backfill", "s.yaml", "--repo", "many.db"}).code ==
        cli({"backfill", "s.yaml", "--repo", "one.db", "--threads", "1"}).code);
  const auto rules_in = [](const char* repository) {
    return must({"explain", "--suite", "s.yaml", "--repo", repository}).item("watches")["rules"];
  };
  CHECK_FALSE(rules_in("one.db").list().empty());
  CHECK(rules_in("many.db") == rules_in("one.db"));
  CHECK(must({"history", "--repo", "many.db"}).json == must({"history", "--repo", "one.db"}).json);
}

TEST_CASE("a table with a time column catches up in one reading, empty days included", "[catch_up]") {
  const Sandbox sandbox;
  std::string rows = "day,n\n";
  for (int night = 0; night < 24; ++night) {
    for (int row = 0; row < (night == 22 ? 0 : 50 + night % 3); ++row)
      rows += date(night) + "," + std::to_string(row) + "\n";
  }
  write("d.csv", rows);
  write("s.yaml", "{source: d.csv, time_column: day, checks: [{watch: true}]}");
  CHECK(must({"verify", "s.yaml", "--at", date(20)}).json["status"] == "pass");
  CHECK_SAYS(must({"verify", "s.yaml", "--at", date(23)}).said, date(22) + " was red");
  CHECK(stored_sizes() == 24);
}

TEST_CASE("a folder of dated files needs no suite and no state", "[catch_up]") {
  const Sandbox sandbox;
  for (int night = 0; night < 22; ++night) deliver(night, orders_of(night));
  const Ran sound = must({"verify", "feed/", "--repo", "memory:"});
  CHECK(sound.json["status"] == "pass");
  CHECK(sound.json["time"] == iso_time(day(21)));
  CHECK_FALSE(file_exists("tidemark.db"));

  deliver(22, cut_short(22));
  const Ran red = cli({"verify", "feed"});
  REQUIRE(red.code == 1);
  must({"ack", red.each("incidents", "id"), "--suite", "./feed/", "--by", "on-call"});
  CHECK(must({"verify", "feed"}).each("incidents", "by") == "on-call");

  // The same file is still the newest, long after it was first judged.
  run_sql("tidemark.db", R"(UPDATE records SET body = json_set(body, '$.ran', 0) WHERE kind = 'incidents')");
  const Ran stalled = cli({"verify", "feed"});
  CHECK(stalled.code == 3);
  CHECK_SAYS(stalled.said, "no file has come after that of " + date(22));

  std::filesystem::create_directory("plain");
  write("plain/a.csv", "x\n1\n");
  CHECK_SAYS(cli({"verify", "plain"}).said, "no dates in their names");
}

TEST_CASE("a suite from init whose history is lost is not green until it has learnt again", "[catch_up]") {
  const Sandbox sandbox;
  for (int night = 0; night < 21; ++night) deliver(night, orders_of(night));
  must({"init", "feed", "-o", "s.yaml"});
  std::filesystem::remove_all("feed");
  for (int night = 21; night < 28; ++night) {
    const Ran ran = verify_night(night, orders_of(night));
    CHECK(ran.code == 3);
    CHECK_SAYS(ran.said, "its history is lost");
  }
  CHECK(verify_night(28, orders_of(28)).code == 0);
}

TEST_CASE("init --force keeps what the user added", "[catch_up][init]") {
  const Sandbox sandbox;
  for (int night = 0; night < 10; ++night) deliver(night, orders_of(night));
  must({"init", "feed", "-o", "s.yaml"});
  write("s.yaml",
        read_file("s.yaml", 1) +
            "  # Never free.\n  - {metric: minimum(amount), expect: '> ${LEAST:-0}'}\n# Ask them.\nowner: sales\n");
  must({"init", "feed", "-o", "s.yaml", "--force"});
  const std::string again = read_file("s.yaml", 1);
  for (const char* part : {"# Ask them.\nowner: sales", "# Never free.\n  - {metric: minimum(amount)", "> ${LEAST:-0}"})
    CHECK_SAYS(again, part);
  CHECK(must({"verify", "s.yaml", "--at", date(9)}).json["checks"].list().size() == 3);
  must({"init", "feed", "-o", "s.yaml", "--force"});
  CHECK(read_file("s.yaml", 1) == again);
}

TEST_CASE("a retry finds a new failure new, and the next night finds it old", "[catch_up]") {
  const Sandbox sandbox;
  write("d.csv", "id\n1\n");
  write("s.yaml", "{source: d.csv, checks: [{metric: size, expect: '> 5'}]}");
  for (int attempt = 0; attempt < 3; ++attempt) CHECK(cli({"verify", "s.yaml", "--fail-on", "new"}).code == 1);
  CHECK(cli({"verify", "s.yaml", "--fail-on", "new", "--at", iso_time(clock_now() + k_day)}).code == 0);
}

TEST_CASE("a digest has what was repaired within its night, and nothing from outside its time", "[catch_up]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}]", orders_of, 21);
  const std::string id = verify_night(21, cut_short(21)).each("incidents", "id");
  for (const int night : {21, 21, 22, 23}) CHECK(verify_night(night, orders_of(night)).code == 0);
  CHECK(must({"incidents", "--suite", "s.yaml", "--from", date(20)}).each("incidents", "id") == id);
  CHECK(must({"incidents", "--suite", "s.yaml", "--from", date(22)}).json["incidents"].list().empty());
  CHECK(must({"incidents", "--suite", "s.yaml", "--to", date(20)}).json["incidents"].list().empty());
  must({"incidents", "--suite", "s.yaml", "--from", date(20), "--report", "markdown=week.md"});
  CHECK_SAYS(read_file("week.md", 1), "### 1 incident from " + date(20) + ", 0 still open");
  CHECK_SAYS(read_file("week.md", 1), "10 rows");
  CHECK(must({"mark", "exclude", "--suite", "s.yaml", "--by", "ops", "--note", "a test"}).item("marks")["by"] == "ops");
}

}  // namespace
}  // namespace tidemark
