#include <fmt/core.h>

#include <csignal>

#include "support/fixtures.hpp"
#include "support/process.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

std::string segments_from(const std::string& location, const std::string& query, Names more = {}) {
  more.insert(more.begin(), {"analyze", location, "--query", query, "--metric", "size", "--by", "k"});
  return must(more).each("metrics", "tags");
}

TEST_CASE("PostgreSQL's settings last only for our transactions", "[database]") {
  for (const std::string& kind : at_hand({"postgres"})) {
    const std::string location = fresh_database(kind);
    const char* query =
        "SELECT current_setting('transaction_read_only') || current_setting('default_transaction_read_only') || "
        "current_setting('TimeZone') AS k";
    CHECK(segments_from(location, query, {"--timezone", "Asia/Tokyo"}) == R"({"k":"onoffAsia/Tokyo"})");
  }
}

TEST_CASE("PostgreSQL takes more metrics than a result has columns, and a check of a very long name", "[database]") {
  for (const std::string& kind : at_hand({"postgres"})) {
    const Sandbox sandbox;
    const std::string location = fresh_database(kind);
    Names words{"analyze", location, "--query", "SELECT n, n % 2 AS k FROM generate_series(1, 2000) AS n", "--by", "k"};
    for (int n = 1; n <= 1700; ++n) words.insert(words.end(), {"--metric", fmt::format("size(where=\"n <= {}\")", n)});
    CHECK(must(words).each("metrics", "value").ends_with(" 849 850 850 850"));

    Names values;
    for (unsigned n = 1; n < 900; ++n) values.push_back(std::to_string(n * 2654435761U));
    write("d.csv", "v\n1\n");
    write("s.yaml", "source: d.csv\nchecks:\n- metric: allowed_values(v, values=[" + join(values, ", ") + "])");
    CHECK(cli({"verify", "s.yaml", "--repo", location}).code == 1);
    CHECK(cli({"verify", "s.yaml", "--repo", location, "--at", iso_time(clock_now() + k_day)})
              .item("incidents")["state"] == "ongoing");
  }
}

TEST_CASE("a query of MySQL has the suite's zone, and a zero day is no date", "[database]") {
  for (const std::string& kind : at_hand({"mysql"})) {
    const std::string location = fresh_database(kind);
    run_sql(location, "CREATE TABLE t (ts timestamp, d date)");
    run_sql(location, "INSERT INTO t VALUES ('2026-03-09 23:30', '2026-03-00')");
    CHECK(segments_from(location, "SELECT DATE(ts) AS k FROM t", {"--timezone", "Asia/Tokyo"}) ==
          R"({"k":"2026-03-10"})");
    CHECK(must({"analyze", location, "--query", "SELECT * FROM t", "--timezone", "Asia/Tokyo", "--at",
                "2026-03-10T00:00Z", "--metric", "freshness(ts)", "--metric", "completeness(d)"})
              .each("metrics", "value") == "1800 0");
    CHECK_SAYS(cli({"analyze", location + "?verify=false", "--table", "t", "--metric", "size"}).said, "cannot connect");
  }
}

TEST_CASE("Ctrl-C ends a query in MySQL", "[database]") {
  for (const std::string& kind : at_hand({"mysql"})) {
    const Sandbox sandbox;
    const std::string location = fresh_database(kind);
    const auto running = [&] {
      return run_sql(location,
                     "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT BENCHMARK%'");
    };
    Process process{
        {"analyze", location, "--query", "SELECT BENCHMARK(1e11, SHA2(RAND(), 256)) AS v", "--metric", "size"}};
    REQUIRE(eventually([&] { return running() == "1"; }));
    process.signal(SIGINT);
    process.wait();
    CHECK(eventually([&] { return running() == "0"; }));
  }
}

TEST_CASE("a rollup's table has a primary key where MySQL demands one", "[database][rollup]") {
  for (const std::string& kind : at_hand({"mysql"})) {
    const Sandbox sandbox;
    const std::string location = fresh_database(kind);
    run_sql(location, "SET GLOBAL innodb_force_primary_key = ON");
    const Ran ran = cli({"rollup", project_file("sample-data/rollup/hosts.xml"), "--source",
                         project_file("sample-data/rollup/samples.csv"), "--dest", location, "--every", "1h"});
    run_sql(location, "SET GLOBAL innodb_force_primary_key = OFF");
    CAPTURE(ran.said);
    CHECK(ran.code == 0);
  }
}

TEST_CASE("Trino's padded text and offsets read as any other's", "[.][trino]") {
  for (const std::string& kind : at_hand({"trino"})) {
    const std::string location = fresh_database(kind);
    const std::string query = "SELECT CAST('DE' AS char(4)) AS k, TIMESTAMP '2026-03-09 08:00:00.000 -08:00' AS t";
    for (const char* compute : {"remote", "local"}) {
      CHECK(segments_from(location, query, {"--compute", compute}) == R"({"k":"DE"})");
      CHECK(must({"analyze", location, "--query", query, "--compute", compute, "--at", "2026-03-09T17:00Z", "--metric",
                  "freshness(t)"})
                .each("metrics", "value") == "3600");
    }
  }
}

}  // namespace
}  // namespace tidemark
