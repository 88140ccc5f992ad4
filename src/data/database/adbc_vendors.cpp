#include "data/database/adbc_vendors.hpp"

#include <array>

#include "data/database/drivers.hpp"

namespace tidemark {
namespace {

constexpr const char* k_standard_tables =
    R"(SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema END, table_name, table_type
FROM information_schema.tables WHERE lower(table_schema) <> 'information_schema')";

/// What the cloud's warehouses agree in. Each has limits on percentiles, subqueries and arrays, so none is relied on.
Dialect cloud_dialect(const char* name) {
  return {.name = name,
          .most_aggregates = 1500,
          .sum = "sum({})",
          .exact_sum = "sum(CAST({} AS DECIMAL(38, 0)))",
          .mean = "avg({})",
          .variance = k_variance_of_rounded,
          .correlation = k_correlation_of_rounded,
          .quantile = nullptr,
          .data_quantile = nullptr,
          .finite = "(abs({}) < CAST('Infinity' AS DOUBLE PRECISION))",
          .search = nullptr,
          .whole_text = "\\A(?:{})\\z",
          .pattern_words = {},
          .by_bytes = "{}",
          .comparable = "CAST({} AS VARCHAR)",
          .float_text = "CAST({} AS VARCHAR)",
          .millis = nullptr,
          .instant = nullptr,
          .whole_or_null = "CASE WHEN abs({0}) < 1e18 THEN CAST({0} AS BIGINT) END",
          .row_hash = nullptr,
          .unnests = false,
          .summable_bits = "CAST(({} & {}) AS DECIMAL(38, 0))",
          .correlates = false};
}

Dialect snowflake_dialect() {
  Dialect dialect = cloud_dialect("Snowflake");
  // Its patterns are POSIX's, with \d, \s, \w and \b. A letter is taken to be any sign up to the end of Hangul.
  dialect.search = "(regexp_instr({}, {}) > 0)";
  dialect.search_any_case = "(regexp_instr({}, {}, 1, 1, 0, 'i') > 0)";
  dialect.whole_text = "^({})$";
  dialect.pattern_words = {
      {"(?:", "("}, {"\\z", "$"}, {"\\A", "^"}, {"\\p{L}", "[:alpha:]\u00C0-\uD7A3"}, {"\\p{N}", "[:digit:]"}};
  dialect.millis = "CAST(date_part(epoch_millisecond, CAST({} AS TIMESTAMP_LTZ)) AS DOUBLE PRECISION)";
  dialect.instant = "CAST(to_timestamp_tz(CAST({} * 1000 AS BIGINT), 3) AS TIMESTAMP_LTZ)";
  dialect.row_hash = "hash({})";
  dialect.hashes_any_type = true;
  dialect.summable_bits = "bitand({}, {})";
  dialect.spelling = Spelling{.has_backslash_escapes = true};
  return dialect;
}

Dialect bigquery_dialect() {
  Dialect dialect = cloud_dialect("BigQuery");
  dialect.search = "regexp_contains({}, {})";
  dialect.comparable = "to_json_string({})";
  dialect.millis = "CAST(unix_millis({}) AS DOUBLE PRECISION)";
  dialect.instant = "timestamp_millis(CAST({} * 1000 AS BIGINT))";
  dialect.local_millis = "CAST(unix_millis(timestamp(CAST({} AS DATETIME), {})) AS DOUBLE PRECISION)";
  dialect.local_time = "datetime(timestamp_millis(CAST({} * 1000 AS BIGINT)), {})";
  dialect.row_hash = "farm_fingerprint(to_json_string(({}, '')))";
  dialect.hashes_any_type = true;
  // There a table's alias hides a column of its name.
  dialect.spelling = Spelling{'`',
                              true,
                              {{"DOUBLE PRECISION", "FLOAT64"},
                               {"BIGINT", "INT64"},
                               {"VARCHAR", "STRING"},
                               {"DECIMAL(38, 0)", "BIGNUMERIC"},
                               {"AS source", "AS tidemark_source"}}};
  return dialect;
}

Dialect databricks_dialect() {
  Dialect dialect = cloud_dialect("Databricks");
  dialect.search = "regexp_like({}, {})";
  dialect.millis = "CAST(unix_millis(CAST({} AS TIMESTAMP)) AS DOUBLE PRECISION)";
  dialect.instant = "timestamp_millis(CAST(round({} * 1000) AS BIGINT))";
  dialect.trim_end = "trim(TRAILING {1} FROM {0})";
  // Its hash of a list passes over nulls, so it would take (NULL, 1) for (1, NULL).
  dialect.row_hash = "xxhash64(array_join({}, chr(31), chr(30)))";
  dialect.array = "array({})";
  dialect.spelling = Spelling{'`', true, {{"DOUBLE PRECISION", "DOUBLE"}, {"VARCHAR", "STRING"}}};
  return dialect;
}

Dialect redshift_dialect() {
  Dialect dialect = cloud_dialect("Redshift");

  dialect.correlation = nullptr;
  dialect.search = "(regexp_instr({}, {}, 1, 1, 0, 'p') > 0)";
  dialect.millis =
      "CAST(datediff(millisecond, CAST('1970-01-01' AS TIMESTAMP), CAST({} AS TIMESTAMPTZ) AT TIME ZONE 'UTC') AS "
      "DOUBLE PRECISION)";
  dialect.instant =
      "((CAST('1970-01-01' AS TIMESTAMP) + CAST({} * 1000 AS BIGINT) * INTERVAL '1 millisecond') AT TIME ZONE 'UTC')";
  dialect.row_hash = "farmfingerprint64({})";
  dialect.array = nullptr;
  // A bare VARCHAR cuts a text off after 256 bytes.
  dialect.spelling = Spelling{'"', true, {{"VARCHAR", "VARCHAR(65535)"}}};
  return dialect;
}

/// One that is not in this process, and so cannot call back.
Dialect distant_duckdb_dialect() {
  Dialect dialect = duckdb_dialect();
  dialect.calls_back = dialect.audits = dialect.counts_distinct_in_scan = dialect.unnests = false;
  dialect.float_text = "CAST({} AS VARCHAR)";
  dialect.millis = "CAST(epoch_ms(CAST({} AS TIMESTAMPTZ)) AS DOUBLE)";
  return dialect;
}

Driver with_dialect(Driver driver, const Dialect& dialect) {
  driver.name = dialect.name;
  driver.schemes = {"adbc"};
  driver.open = nullptr;
  driver.tables.reset();
  driver.dialect = &dialect;
  return driver;
}

}  // namespace

const Driver& duckdb_driver() {
  static const Driver k_driver{
      .name = "DuckDB",
      .list_tables =
          R"(SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema END, table_name, table_type
FROM information_schema.tables WHERE table_catalog = current_database())",
      .list_keys = R"(SELECT own_schema, table_name, unnest(constraint_column_names),
       CASE WHEN referenced_table IS NULL THEN '' ELSE own_schema END, coalesce(referenced_table, ''), coalesce(referenced_column_names[1], '')
FROM (SELECT *, CASE WHEN schema_name = current_schema() THEN '' ELSE schema_name END AS own_schema FROM duckdb_constraints())
WHERE database_name = current_database()
  AND (constraint_type = 'PRIMARY KEY' OR (constraint_type = 'FOREIGN KEY' AND len(constraint_column_names) = 1)))"};
  return k_driver;
}

std::span<const AdbcVendor> adbc_vendors() {
  static const Dialect k_duckdb = distant_duckdb_dialect();
  static const Dialect k_snowflake = snowflake_dialect();
  static const Dialect k_bigquery = bigquery_dialect();
  static const Dialect k_databricks = databricks_dialect();
  static const Dialect k_redshift = redshift_dialect();
  static const std::array k_vendors{
      AdbcVendor{"postgresql",
                 "postgres",
                 with_dialect(postgres_driver(), *postgres_driver().dialect),
                 {"BEGIN READ ONLY", "SET LOCAL TimeZone = {}", "SET LOCAL DateStyle = ISO",
                  "SET LOCAL standard_conforming_strings = on"},
                 "ROLLBACK"},
      AdbcVendor{"duckdb", "duckdb", with_dialect(duckdb_driver(), k_duckdb), {"SET TimeZone = {}"}},
      AdbcVendor{"snowflake",
                 "snowflake",
                 with_dialect({.list_tables = k_standard_tables, .folds_to_upper_case = true}, k_snowflake),
                 {"ALTER SESSION SET TIMEZONE = {}"}},
      AdbcVendor{"bigquery", "bigquery",
                 with_dialect(
                     {.quote = "`", .list_tables = "SELECT '', table_name, table_type FROM INFORMATION_SCHEMA.TABLES"},
                     k_bigquery)},
      AdbcVendor{"databricks",
                 "databricks",
                 with_dialect({.quote = "`", .list_tables = k_standard_tables}, k_databricks),
                 {"SET TIME ZONE {}"}},
      // Unlike information_schema, this has the external tables too.
      AdbcVendor{
          "redshift",
          "redshift",
          with_dialect(
              {.list_tables =
                   R"(SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema END, table_name, table_type
FROM svv_tables WHERE table_schema <> 'information_schema' AND left(table_schema, 3) <> 'pg_')"},
              k_redshift),
          {"SET timezone TO {}"}}};
  return k_vendors;
}

}  // namespace tidemark
