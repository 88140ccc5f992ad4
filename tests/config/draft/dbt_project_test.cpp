#include "base/json.hpp"
#include "support/servers.hpp"
#include "support/small_shop.hpp"

namespace tidemark {
namespace {

/// As dbt writes it after `dbt build`, but only the keys that count.
void write_dbt_project() {
  write("dbt_project.yml", "name: shop\nprofile: shop\n");
  write("profiles.yml", "shop: {target: dev, outputs: {dev: {type: sqlite, schemas_and_paths: {main: w.db}}}}\n");
  write("target/manifest.json", R"json({
  "sources": {"source.shop.raw.orders": {"name": "orders", "source_name": "raw", "schema": "main",
                                         "config": {"meta": {"owner": "ingestion"}}}},
  "groups": {"group.shop.finance": {"name": "finance", "owner": {"name": "finance team"}}},
  "exposures": {"exposure.shop.board": {"name": "board", "depends_on": {"nodes": ["model.shop.takings"]}}},
  "nodes": {
    "model.shop.paid": {"resource_type": "model", "name": "paid", "config": {"materialized": "ephemeral"},
                        "depends_on": {"nodes": ["source.shop.raw.orders"]}},
    "model.shop.takings": {"resource_type": "model", "name": "takings", "schema": "main", "group": "finance",
                           "depends_on": {"nodes": ["model.shop.paid"]},
                           "constraints": [{"type": "check", "expression": "orders < 500"}]},
    "test.shop.no_gifts": {"resource_type": "test", "name": "no_gifts", "config": {"severity": "ERROR"},
                           "compiled_code": "select * from \"main\".\"orders\" where total <= 0",
                           "depends_on": {"nodes": ["source.shop.raw.orders"]}}}})json");
}

TEST_CASE("init in a dbt project writes a suite that reads the manifest at each run", "[draft][warehouse]") {
  SmallShop shop;
  write_dbt_project();
  must({"init", "-o", "s.yaml"});
  CHECK_SAYS(read_file("s.yaml", 1), "dbt: target/manifest.json");
  must({"backfill", "s.yaml"});
  const Ran sound = shop.night();
  CHECK(sound.code == 0);
  CHECK_SAYS(sound.each("checks", "name"), "check orders < 500");

  const Ran ran = shop.night({"UPDATE orders SET total = 0 WHERE placed >= '{day}'"}, {"--dry-run"});
  CHECK_SAYS(ran.each("checks", "name"), "no_gifts");
  CHECK(ran.item("incidents")["dataset"] == "orders");
  CHECK(ran.item("incidents")["owner"] == "ingestion");
  CHECK_SAYS(stored_json(ran.item("incidents")["affected"]), "board");
  CHECK_FALSE(contains(ran.each("incidents", "dataset"), "takings"));

  write("target/manifest.json", replace_all(read_file("target/manifest.json", 1), "no_gifts", "sold"));
  CHECK_SAYS(shop.verify({"--dry-run"}).each("checks", "name"), "sold");
}

TEST_CASE("tables that are gone together with the one that they are built from are one incident", "[warehouse]") {
  SmallShop shop;
  write_dbt_project();
  must({"init", "-o", "s.yaml"});
  shop.night();
  shop.load();
  for (const char* table : {"orders", "takings"}) shop.run(std::string{"DROP TABLE "} + table);
  const Ran ran = shop.verify({"--table", "[ot]*"});
  CHECK(ran.code == 3);
  CHECK(ran.each("incidents", "dataset") == "orders");
}

}  // namespace
}  // namespace tidemark
