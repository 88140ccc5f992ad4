#include <regex>

#include "base/json.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

/// Rows around the nights on which Berlin's clocks change.
std::string with_events(const std::string& kind) {
  write("events.csv", R"(t,k,x,ref,mail
2025-03-29 23:30:00,a,1,1,a@b.org
2025-03-30 00:00:00,b,2.5,2,é@müller.de
2025-03-30 23:59:59,a,4,9,nope
2025-03-31 00:00:00,,0.1,,
2025-03-31 12:00:00,B,0.1,1,
2025-10-26 23:30:00,a,,2,x@y.de
,a,8,1,
)");
  write("known", "id\n1\n2\n2\n");
  std::string location = fresh_database(kind);
  load_table(location, "events", {"t timestamp", "k text", "x double", "ref bigint", "mail text"}, "events.csv");
  load_table(location, "known", {"id bigint"}, "known");
  return location;
}

Names every_kind() { return at_hand({"source.db", "postgres", "mysql", "trino"}); }

/// Each repository makes them with a key of its own.
std::string without_digests(const Node& point) {
  return std::regex_replace(stored_json(point), std::regex{"#[0-9a-f]{12}"}, "#");
}

TEST_CASE("a table has the history that its file has", "[database][adbc]") {
  const Sandbox sandbox;
  const std::string kind =
      GENERATE(from_range(with_adbc({"source.db", "source.duckdb", "postgres", "mysql", "trino"})));
  const std::string location = with_events(kind);
  CAPTURE(kind);
  const auto history = [](const std::string& source, const std::string& every) {
    write("s.yaml", "source: " + source + "\nevery: " + every + R"yaml(
time_column: t
timezone: Europe/Berlin
checks:
  - {metric: size, by: k}
  - {metric: size, by: [x, ref]}
  - {metric: {type: sum, column: x, where: "k <> 'b'"}}
  - {metric: "exact_quantile(x, quantile=0.25)"}
  - {metric: uniqueness(x)}
  - {metric: valid_email(mail)}
  - {metric: "allowed_values(x, values=[1, 0.1])"}
  - {metric: "foreign_key(ref, references=known, key=id)"}
  - {metric: {type: pattern_match, column: mail, pattern: '^\p{L}+@[\p{L}]'}}
  - {metric: histogram(k)}
  - {metric: {type: size, where: "t < '2025-03-30T22:30:00Z'"}}
  - {metric: "custom_sql(SELECT count(*) + 1 FROM data WHERE x > 1)"})yaml");
    const std::string repository = std::to_string(source.size()) + every + ".db";
    must({"backfill", "s.yaml", "--repo", repository, "--to", every == "1d" ? "2025-03-31" : "2025-12-01"});
    must({"verify", "s.yaml", "--repo", repository, "--at", "2025-03-30", "--fail-on", "never"});
    return must({"history", "--repo", repository}).json["points"].list();
  };
  for (const char* every : {"1d", "1mo"}) {
    const Node::List expected = history("events.csv", every);
    const Node::List got = history("{url: '" + location + "', table: events}", every);
    REQUIRE(got.size() == expected.size());
    for (std::size_t i = 0; i < got.size(); ++i) CHECK(without_digests(got[i]) == without_digests(expected[i]));
  }
}

TEST_CASE("SQLite's declared times are compared as times", "[database]") {
  const Sandbox sandbox;
  write("d.csv",
        "naive,zoned,day,odd\n2026-03-09T08:00:00,2026-03-09 20:00:00+09:00,2026-03-09,2026-03-09\n"
        "2026-03-09 17:00:00,2026-03-09T17:00:00Z,2026-03-10 06:00,soon\n");
  const std::string location = fresh_database("source.db");
  load_table(location, "d", {"naive timestamp", "zoned timestamp", "day date", "odd date"}, "d.csv");
  const std::string where =
      GENERATE("naive > '2026-03-09 12:00'", "zoned > '2026-03-09 12:00'", "hour(day) = 6", "odd = 'soon'");
  CAPTURE(where);
  CHECK(must({"analyze", location, "--table", "d", "--metric", "size(where=\"" + where + "\")"})
            .each("metrics", "value") == "1");
}

TEST_CASE("a database is only read, one mistake spares the other metrics, and no password is shown", "[database]") {
  const Sandbox sandbox;
  const std::string location = with_events(GENERATE(from_range(every_kind())));
  CAPTURE(location);
  const Ran ran = cli({"analyze", location, "--query", "SELECT * FROM events WHERE k = 'a'; ", "--metric", "size",
                       "--metric", "compliance(no_such_function(x))", "--metric", "mean(nope)", "--metric",
                       "freshness(t)", "--at", "2025-10-27"});
  CHECK(ran.code == 3);
  CHECK(ran.each("metrics", "value") == "4 null null 1800");
  const Ran writing = cli({"analyze", location, "--query", "DELETE FROM events RETURNING x", "--metric", "size"});
  CHECK(writing.code == 3);
  CHECK(run_sql(location, "SELECT count(*) FROM events") == "7");
  const Ran vague = cli({"analyze", location, "--metric", "size"});
  CHECK_SAYS(vague.said, "--table");
  const Ran drafted = must({"init", location, "--table", "events"});
  CHECK_SAYS(drafted.said, "table: events");
  const Ran explained = must({"analyze", location, "--table", "events", "--metric", "sum(x)", "--explain"});
  CHECK_SAYS(explained.each("statements", "sql"), "sum(");
  CHECK_FALSE(contains(ran.said + writing.said + vague.said + drafted.said + explained.said, "secret"));
}

TEST_CASE("wide keys and single floats arrive whole", "[database]") {
  const Sandbox sandbox;
  for (const std::string& kind : at_hand({"source.db", "postgres", "mysql"})) {
    const std::string location = fresh_database(kind);
    const std::string lead = kind == "source.db" ? "12345678901234567" : "1234567890123456789012";
    run_sql(location, "CREATE TABLE t (id decimal(30, 0), f float4, c char(3))");
    run_sql(location, replace_all("INSERT INTO t VALUES (@1, 1234567, 'DE'), (@2, 1234568, 'FRA')", "@", lead));
    CHECK(must({"analyze", location, "--table", "t", "--compute", "local", "--metric", "count_distinct(id)", "--metric",
                "maximum(f)", "--metric", "min_length(c)"})
              .each("metrics", "value") == "2 1234568 2");
  }
}

TEST_CASE("a malformed URL shows no part of its password", "[database]") {
  const Sandbox sandbox;
  const std::string url =
      GENERATE("postgresql://u:hun/ter2@127.0.0.1/d", "mysql://u:hun@ter2@127.0.0.1/d", "oracle://u:hunter2@127.0.0.1",
               "postgres:/u:hunter2@127.0.0.1/d", "host=127.0.0.1 password=hunter2",
               "postgresql://127.0.0.1/d?password=hunter2&nope=1", "trino://u:hunter2@127.0.0.1?nope=hunter2");
  for (const Names& words : {Names{"analyze", url, "--table", "t", "--metric", "size"},
                             {"history", "--repo", url},
                             {"history", url},
                             {"lint", url}}) {
    const Ran ran = cli(words);
    CAPTURE(words, ran.said);
    CHECK(ran.code == 2);
    CHECK_FALSE(contains(ran.said, "hun"));
    CHECK_FALSE(contains(ran.said, "ter2"));
  }
}

TEST_CASE("--timeout ends a query that runs on", "[database]") {
  const Sandbox sandbox;
  const std::string location = with_events(GENERATE(from_range(at_hand({"source.db", "postgres", "mysql"}))));
  std::string tables = "events";
  for (int i = 0; i < 14; ++i) tables += ", events AS e" + std::to_string(i);
  CHECK_SAYS(cli({"analyze", location, "--query", "SELECT sum(e13.x) AS n FROM " + tables, "--metric", "sum(n)",
                  "--timeout", "300ms"})
                 .said,
             "cancelled after");
  CHECK_SAYS(cli({"analyze", "events.csv", "--metric", "custom_sql(SELECT sum(hash(range)) FROM range(99999999999))",
                  "--timeout", "300ms"})
                 .said,
             "cancelled after");
}

}  // namespace
}  // namespace tidemark
