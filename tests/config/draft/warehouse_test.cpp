#include "base/document.hpp"
#include "support/servers.hpp"
#include "support/small_shop.hpp"

namespace tidemark {
namespace {

/// What `init` finds about each table.
Node per_table_of(const std::string& place) {
  must({"init", place, "-o", "s.yaml", "--force"});
  return read_document("s.yaml")["per_table"];
}

TEST_CASE("init finds time columns, keys and references in the data", "[warehouse]") {
  const SmallShop shop{GENERATE(from_range(at_hand({"w.db", "postgres", "mysql"})))};
  const Node found = per_table_of(shop.url());
  CHECK(
      stored_json(found["orders"]) ==
      R"({"time_column":"placed","updated_column":"changed","key":["id"],"references":{"customer_id":"customers.id"}})");
  CHECK(stored_json(found["items"]) == R"({"time_column":"added","key":["id"],"references":{"order_id":"orders.id"}})");
  CHECK(found["payments"]["built_from"].is_null());
  CHECK(found["customers"]["references"].is_null());
  CHECK_SAYS(stored_json(found["takings"]["built_from"]), "orders");
}

TEST_CASE("init needs no telling names", "[warehouse]") {
  const SmallShop shop;
  for (const char* change :
       {"orders RENAME placed TO t1", "orders RENAME changed TO t2", "orders RENAME customer_id TO who",
        "items RENAME order_id TO head", "orders RENAME TO a", "items RENAME TO b"})
    shop.run(std::string{"ALTER TABLE "} + change);
  const Node found = per_table_of(shop.url());
  CHECK(stored_json(found["a"]) ==
        R"({"time_column":"t1","updated_column":"t2","key":["id"],"references":{"who":"customers.id"}})");
  CHECK(found["b"]["references"]["head"].text() == "a.id");
}

TEST_CASE("init takes declared keys from the catalog", "[warehouse]") {
  const Sandbox sandbox;
  const std::string url = fresh_database(GENERATE(from_range(at_hand({"w.db", "postgres", "mysql"}))));
  run_sql(url, "CREATE TABLE a (x int, y int PRIMARY KEY)");
  run_sql(url, "CREATE TABLE b (p int, q int, r int, PRIMARY KEY (q, p), FOREIGN KEY (r) REFERENCES a (y))");
  CHECK(stored_json(per_table_of(url)) == R"({"a":{"key":["y"]},"b":{"key":["q","p"],"references":{"r":"a.y"}}})");
  CHECK(cli({"verify", "s.yaml", "--source", url}).code == 0);
}

TEST_CASE("init leaves out a table that cannot be read, so that its suite runs", "[warehouse]") {
  const Sandbox sandbox;
  write("tables/good.csv", "id,name\n1,a\n");
  write("tables/other.csv", "code,rate\nx,1\n");
  write("tables/torn.parquet", "PAR1 and no more");
  CHECK_SAYS(must({"init", "tables", "-o", "s.yaml"}).said, "torn");
  CHECK(cli({"verify", "s.yaml"}).code == 0);
}

}  // namespace
}  // namespace tidemark
