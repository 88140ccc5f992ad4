#include "base/json.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"
#include "support/small_shop.hpp"

namespace tidemark {
namespace {

TEST_CASE("a warehouse is watched through ADBC", "[database][adbc][slow]") {
  const std::string kind = GENERATE(from_range(with_adbc({})));
  CAPTURE(kind);
  SmallShop shop{kind, 14};
  shop.learn(2);
  CHECK_SAYS(lower(read_file("s.yaml", 1)), "order_id: orders.id");
  const Ran ran = shop.night({"DELETE FROM orders WHERE placed >= '{day} 11:00:00'"});
  CAPTURE(ran.said);
  CHECK(lower(ran.each("incidents", "dataset")) == "orders");
  CHECK_SAYS(ran.each("checks", "metric"), "orphans(order_id)");
  CHECK_FALSE(contains(ran.said, "could not"));
  CHECK_FALSE(contains(ran.said, "refused"));
}

TEST_CASE("names and texts stay what they are in each dialect", "[database][adbc]") {
  const Sandbox sandbox;
  const std::string kind = GENERATE(from_range(with_adbc({})));
  CAPTURE(kind);
  const std::string location = fresh_database(kind);
  run_sql(location, R"(CREATE TABLE t ("it's" text, source int, "Mixed Case" int))");
  run_sql(location, R"(INSERT INTO t VALUES ('a\', 1, 2), ('b''; --', 2, 1), ('VARCHAR', 3, 4), ('d', 4, 4))");
  const Ran ran = cli({"analyze", location, "--table", "t", "--metric",
                       R"(allowed_values("it's", values=["a\", "b'; --", VARCHAR]))", "--metric", "sum(source)",
                       "--metric", R"(compliance("source" < "Mixed Case"))"});
  CAPTURE(ran.said);
  CHECK(ran.each("metrics", "value") == "0.75 10 0.5");
}

TEST_CASE("rows that are copied through ADBC keep their values", "[database][adbc]") {
  const Sandbox sandbox;
  const std::string location = fresh_database("duckdb.adbc.yaml");
  run_sql(
      location,
      R"(CREATE TABLE t AS SELECT CAST(-12345678901234567.89 AS DECIMAL(30, 2)) AS wide, CAST(0.05 AS DECIMAL(4, 3)) AS small,
    CAST(19.99 AS FLOAT) AS single, DATE '1969-12-31' AS day, TIMESTAMP '1969-12-31 23:59:59.25' AS wall,
    TIMESTAMPTZ '2026-03-09 14:30:00+02' AS instant, CAST('b' AS ENUM('a', 'b')) AS word, true AS flag, CAST(NULL AS int) AS nothing)");
  write("s.yaml", "source: {url: '" + location + "', table: t}\nchecks: [{metric: size, expect: 1}]");
  must({"verify", "s.yaml", "--passing-rows", "rows.csv"});
  CHECK(split(read_file("rows.csv", 1), '\n')[1] ==
        "-12345678901234567.89,0.05,19.99,1969-12-31,1969-12-31 23:59:59.25,2026-03-09 12:30:00+00,b,true,");
}

TEST_CASE("what is wrong with an ADBC connection is named, and no secret is", "[database][adbc]") {
  const Sandbox sandbox;
  const auto verify = [](const std::string& source) {
    write("s.yaml", "source: {table: t, " + source + "}\nchecks: [{metric: size}]");
    return cli({"verify", "s.yaml"});
  };
  const Ran missing = verify("adbc: {driver: snowflake, options: {password: hunter2}}");
  CHECK(missing.code == 3);
  CHECK_SAYS(missing.said, "install the ADBC driver for Snowflake");
  CHECK_SAYS(verify("adbc: {driver: /opt/libodd.so}").said, "add dialect");
  const Ran refused = verify("adbc: {driver: duckdb, options: {path: 'no/u:hunter2@h'}}");
  CHECK_SAYS(refused.said, "cannot connect");
  CHECK_FALSE(contains(missing.said + refused.said + read_file("tidemark.db", 9), "hunter2"));

  run_sql("w.duckdb", "CREATE TABLE t AS SELECT 1 AS n");
  write("s.yaml", R"yaml(source: {adbc: {driver: duckdb, options: {path: "${NO_SUCH_VARIABLE:-w.duckdb}"}}, table: t}
checks: [{metric: "source_sql(DELETE FROM t)"}, {metric: "sum(n, where=nope)"}, {metric: size, expect: 1}])yaml");
  CHECK(cli({"verify", "s.yaml"}).each("checks", "status") == "error error pass");
}

}  // namespace
}  // namespace tidemark
