#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

constexpr const char* k_dbt_schema = R"yaml(version: 2
sources:
  - name: raw
    loaded_at_field: loaded
    freshness: {warn_after: {count: 1, period: hour}, error_after: {count: 1, period: day}}
    tables:
      - {name: people, identifier: customers}
      - {name: none, freshness: null, columns: [{name: id, tests: [not_null, unique]}]}
models:
  - name: stg_orders
    config: {alias: orders}
    tests: [{unique: {column_name: "id || status"}}, {dbt_utils.recency: {field: id}}]
    columns:
      - name: id
        data_tests: [unique, {not_null: {config: {where: "status = 'paid'", severity: warn}}}, {unique: {config: {enabled: false}}}]
      - name: status
        data_tests: [{accepted_values: {arguments: {values: ["'paid'", 5], quote: false}}}, {not_null: {config: {error_if: "> 10"}}}]
      - name: customer
        data_tests: [{relationships: {to: "source('raw', 'people')", field: id}}]
)yaml";

constexpr const char* k_dbt_manifest = R"json({
"sources": {"source.p.raw.people": {"source_name": "raw", "name": "people", "identifier": "customers", "schema": "main",
  "loaded_at_field": "loaded", "freshness": {"warn_after": {"count": null, "period": null}, "error_after": {"count": 1, "period": "hour"}, "filter": null}}},
"nodes": {
  "model.p.stg": {"resource_type": "model", "name": "stg", "alias": "orders", "schema": "main"},
  "test.p.a": {"resource_type": "test", "attached_node": "model.p.stg", "config": {"severity": "ERROR", "where": null, "error_if": "!= 0"},
    "test_metadata": {"name": "relationships", "namespace": null, "kwargs": {"column_name": "customer", "to": "source('raw', 'people')", "field": "id"}}},
  "test.p.b": {"resource_type": "test", "attached_node": null, "config": {"severity": "WARN"},
    "test_metadata": {"name": "unique", "kwargs": {"column_name": "id", "model": "{{ get_where_subquery(source('raw', 'people')) }}"}}},
  "test.p.c": {"resource_type": "test", "name": "assert_totals", "config": {}}}})json";

TEST_CASE("dbt's tests keep their verdicts", "[draft]") {
  const Sandbox sandbox;
  const std::string url = fresh_database(GENERATE(from_range(at_hand({"w.db", "postgres"}))));
  for (const char* sql :
       {"CREATE TABLE orders (id int, status text, customer int)", "CREATE TABLE none (id int)",
        "INSERT INTO orders VALUES (1, 'paid', 7), (NULL, 'paid', NULL), (NULL, NULL, 8)",
        "CREATE TABLE customers (id int, loaded timestamp)", "INSERT INTO customers VALUES (7, '2026-03-09 10:00:00')"})
    run_sql(url, sql);
  const auto verdicts = [&](const std::string& file, const char* content, const Names& left_out) {
    write(file, content);
    const Ran drafted = must({"init", url, "--from-dbt", file, "-o", "s.yaml", "--force"});
    for (const std::string& note : left_out) CHECK_SAYS(drafted.said, note);
    return cli({"verify", "s.yaml", "--source", url, "--repo", "memory:", "--at", "2026-03-09 12:00"})
        .each("checks", "status");
  };
  CHECK(verdicts("schema.yml", k_dbt_schema, {"is an expression", "dbt_utils.recency on orders", "its own error_if"}) ==
        "pass warn pass pass pass warn pass fail");
  CHECK(verdicts("manifest.json", k_dbt_manifest, {"assert_totals"}) == "fail pass fail");
}

}  // namespace
}  // namespace tidemark
