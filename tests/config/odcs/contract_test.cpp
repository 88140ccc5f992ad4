#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

void write_contract(const std::string& schema, const std::string& more = {}) {
  write("c.odcs.yaml", "apiVersion: v3.1.0\nkind: DataContract\nid: shop\n" + more + "\nschema: [" + schema + "]\n");
}

std::string not_passed(const Ran& ran) {
  Names names;
  for (const Node& check : ran.json["checks"].list()) {
    if (check["status"] != "pass") names.push_back(check["status"].text() + " " + check["name"].text());
  }
  return ran.json["checks"].is_null() ? ran.said : join(names, ", ");
}

TEST_CASE("each constraint of a property is one check", "[odcs]") {
  struct Case {
    std::string property;
    std::string kept;
    std::string broken;
    std::string check;
  };
  const auto options = [](const std::string& type, const std::string& text) {
    return "logicalType: " + type + ", logicalTypeOptions: {" + text + "}";
  };
  const Sandbox sandbox;
  for (const Case& one : std::vector<Case>{
           {"logicalType: integer", "-3", "2.5", "integer"},
           {"logicalType: number", "2.5e3", "many", "number"},
           {"logicalType: boolean", "true", "2", "boolean"},
           {"logicalType: date", "2026-02-28", "2026-02-30", "date"},
           {"logicalType: time", "23:59:00", "24:30", "time"},
           {options("date", "format: dd.MM.yyyy"), "28.02.2026", "2026-02-28", "date"},
           {options("date", "exclusiveMaximum: '2026-03-01'"), "2026-02-28", "2026-03-01", "exclusiveMaximum"},
           {options("number", "exclusiveMinimum: 0"), "0.1", "0", "exclusiveMinimum"},
           {options("number", "minimum: 0, exclusiveMinimum: true"), "0.1", "0", "minimum"},
           {options("number", "multipleOf: 0.01"), "19.99", "19.995", "multipleOf"},
           {options("integer", "format: u8"), "255", "256", "format"},
           {options("string", "minLength: 3"), "007", "07", "minLength"},
           {options("string", "format: email"), "a@b.org", "a@b", "format"},
           {"enum: [{value: a}, b]", "b", "c", "enum"},
           {"quality: [{metric: invalidValues, arguments: {pattern: '^a'}, mustBe: 0}]", "ab", "ba", "invalidValues"},
           {"quality: [{metric: missingValues, arguments: {missingValues: [null, n/a]}, unit: percent, mustBe: 50}]",
            "a", "n/a", "missingValues"},
           {"quality: [{type: sql, query: 'SELECT max({property}) FROM {object}', mustBeBetween: [1, 5]}]", "4", "5",
            "sql"},
           {"quality: [{name: odd, query: 'SELECT max(v) FROM orders', mustNotBeBetween: [1, 5]}]", "5", "4", "odd"}}) {
    CAPTURE(one.property);
    write_contract("{name: orders, properties: [{name: value, physicalName: v, " + one.property + "}]}");
    const auto verify = [](const std::string& cell) {
      write("d.csv", "id,v\n1," + cell + "\n2,\n");
      return not_passed(cli({"verify", "c.odcs.yaml", "--source", "d.csv", "--dry-run"}));
    };
    CHECK(verify(one.kept).empty());
    CHECK(verify(one.broken) == "fail v: " + one.check);
  }
}

TEST_CASE("a contract of several tables holds them to their keys and their latency, wherever they are",
          "[odcs][adbc]") {
  const Sandbox sandbox;
  const std::string kind = GENERATE(from_range(with_adbc({"tables", "w.db", "w.duckdb", "postgres"})));
  CAPTURE(kind);
  write("tables/orders.csv", "id,shop,placed\n1,1,2026-03-09 10:00:00\n1,3,2026-03-09 11:00:00\n");
  write("tables/dim_shops.csv", "id\n1\n2\n");
  const std::string location = fresh_database(kind);
  if (kind != "tables") {
    load_table(location, "orders", {"id bigint", "shop bigint", "placed timestamp"}, "tables/orders.csv");
    load_table(location, "dim_shops", {"id bigint"}, "tables/dim_shops.csv");
  }
  write_contract(
      R"({name: orders, properties: [{name: id, logicalType: integer, primaryKey: true}, {name: placed, logicalType: timestamp},
                      {name: shop, required: true, relationships: [{to: shops.id}]}, {name: lost, required: true}],
                     quality: [{metric: duplicateValues, arguments: {properties: [id]}, mustBe: 1},
                               {type: sql, query: 'SELECT count(*) FROM {object}', mustBe: 3, severity: warning}]},
                    {name: shops, physicalName: dim_shops, properties: [{name: id, unique: true}]})",
      "slaProperties: [{property: latency, value: 2, unit: h, element: orders.placed}]");
  CHECK(not_passed(cli({"verify", "c.odcs.yaml", "--source", location, "--at", "2026-03-09T14:00"})) ==
        "fail shop: relationship to shops.id, fail lost: exists, fail lost: required, fail primary key, warn sql, fail "
        "placed: latency");
  CHECK(cli({"verify", "c.odcs.yaml", "--source", "tables/dim_shops.csv", "--dry-run"}).code == 0);
}

TEST_CASE("a contract names its own server, and what cannot be run", "[odcs]") {
  const Sandbox sandbox;
  write("d.jsonl", "{\"home\": {\"zip\": \"1\"}, \"n\": \"5\"}\n{\"n\": \"6\"}\n");
  const std::string orders =
      R"({name: orders, quality: [{type: custom, engine: soda}, {metric: fancy, mustBe: 0}], properties: [
    {name: home, logicalType: object, properties: [{name: zip, logicalType: string, required: true}]}, {name: n, logicalType: integer}]})";
  write_contract(orders);
  CHECK(cli({"verify", "c.odcs.yaml"}).code == 2);
  const Ran linted = must({"lint", "c.odcs.yaml"});
  CHECK_SAYS(linted.said, "the engine 'soda'");
  CHECK_SAYS(linted.said, "not run: fancy");

  write_contract(orders, "servers: [{server: here, type: local, path: d.jsonl}]\nteam: {name: sales}");
  const Ran ran = cli({"verify", "c.odcs.yaml"});
  CHECK(not_passed(ran) == "fail n: integer");
  CHECK(ran.each("incidents", "owner") == "sales");
  must({"ack", ran.each("incidents", "id"), "--suite", "c.odcs.yaml"});
  CHECK(cli({"verify", "c.odcs.yaml"}).code == 0);

  write("s.yaml", "include: [c.odcs.yaml]\nsource: d.jsonl\nchecks: [{metric: size, expect: 3}]");
  CHECK(not_passed(cli({"verify", "s.yaml"})) == "fail n: integer, fail size == 3");

  write_contract("{name: orders, quality: [{metric: rowCount, mustBe: many}]}");
  CHECK(cli({"lint", "c.odcs.yaml"}).code == 2);
}

}  // namespace
}  // namespace tidemark
