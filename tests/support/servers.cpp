#include "support/servers.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/json.hpp"
#include "data/database/drivers.hpp"
#include "data/database/sql.hpp"
#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

const char* server_url(const std::string& kind) {
  static const std::map<std::string, const char*> k_variables{
      {"postgres", "TIDEMARK_TEST_POSTGRES"}, {"mysql", "TIDEMARK_TEST_MYSQL"}, {"trino", "TIDEMARK_TEST_TRINO"}};
  return k_variables.contains(kind) ? std::getenv(k_variables.at(kind)) : "";
}

/// ADBC only reads, so each connection's file is kept with the place that the tests write to.
Tags& places_behind_adbc() {
  static Tags places;
  return places;
}

std::string place_behind(const std::string& location) {
  return places_behind_adbc().contains(location) ? places_behind_adbc().at(location) : location;
}

std::string fresh_connection(const std::string& dialect) {
  static ScratchFolder folder;
  std::string path = folder.new_file_name() + ".adbc.yaml";
  const std::string place = dialect == "postgresql" ? fresh_database("postgres") : path + ".duckdb";
  Node adbc = Node::Map{{"driver", "duckdb"}, {"options", Node::Map{{"path", place}}}};
  if (dialect == "postgresql") {
    adbc = Node::Map{{"driver", std::getenv("TIDEMARK_TEST_ADBC_POSTGRES")}, {"options", Node::Map{{"uri", place}}}};
  } else if (dialect != "duckdb") {
    adbc.entry("driver") = TIDEMARK_STAND_IN_DRIVER;
    adbc.entry("options").entry("entrypoint") = "stand_in_for_" + dialect;
  }
  write(path, strict_json(Node::Map{{"adbc", adbc}, {"dialect", dialect}}));
  places_behind_adbc()[path] = place;
  return path;
}

std::unique_ptr<Database> connect_to(const std::string& location) {
  using Mode = DatabaseOptions::Mode;
  return open_database(Address{location},
                       {.mode = driver_of(Address{location}).tables ? Mode::create : Mode::read_only});
}

}  // namespace

Names at_hand(Names kinds) {
  std::erase_if(kinds, [](const std::string& kind) { return server_url(kind) == nullptr; });
  return kinds;
}

Names with_adbc(Names kinds) {
  kinds = at_hand(std::move(kinds));
  kinds.emplace_back("duckdb.adbc.yaml");
  if (std::getenv("TIDEMARK_TEST_ADBC_POSTGRES") != nullptr && server_url("postgres") != nullptr)
    kinds.emplace_back("postgresql.adbc.yaml");
  if (std::getenv("TIDEMARK_TEST_SQLGLOT") != nullptr)
    kinds.insert(kinds.end(),
                 {"snowflake.adbc.yaml", "bigquery.adbc.yaml", "databricks.adbc.yaml", "redshift.adbc.yaml"});
  return kinds;
}

std::string fresh_database(const std::string& kind) {
  if (is_connection_file(kind)) return fresh_connection(split(kind, '.')[0]);
  static int count = 0;
  if (server_url(kind) == nullptr) throw Error{{}, "this test needs a " + kind + " server"};
  const std::string url = server_url(kind);
  if (url.empty()) return kind;
  const std::string name = "test_" + std::to_string(::getpid()) + "_" + std::to_string(++count);
  run_sql(url, (kind == "trino" ? "CREATE SCHEMA memory." : "CREATE DATABASE ") + name);
  return (kind == "trino" ? url + "/memory" : url.substr(0, url.rfind('/'))) + "/" + name;
}

std::string run_sql(const std::string& location, const std::string& sql) {
  const std::string place = place_behind(location);
  if (place.ends_with(".duckdb")) {
    Engine engine;
    engine.run("ATTACH " + sql_text(place));
    engine.run("USE " + sql_name(split(file_stem(place), '.')[0]));
    engine.run(sql);
    return {};
  }
  Names rows;
  connect_to(place)->run(sql, {}, [&](ValueRow row) {
    Names cells;
    for (const Value& value : row) cells.push_back(is_null(value) ? "-" : replace_all(text_of(value), ".000", ""));
    rows.push_back(join(cells, "|"));
  });
  return join(rows, " ");
}

void restore_dump(const std::string& dump, const std::string& location) {
  for (const std::string& statement : split(replace_all(trim(read_file(dump, 1)), ";\n", "\x1e"), '\x1e'))
    run_sql(location, statement);
}

std::string restore_stored(const std::string& version, const std::string& kind) {
  const std::string folder = project_file("tests/stored/" + version);
  std::string location = fresh_database(kind);
  kind == "postgres" ? restore_dump(folder + "/postgres.sql", location)
                     : write(location, read_file(folder + "/" + kind, 1));
  return location;
}

void load_table(const std::string& location, const std::string& table, const Names& columns, const std::string& file) {
  const Driver* driver = &driver_of(Address{location});
  Names casts;
  Names declared;
  for (const std::string& column : columns) {
    const Names words = split(column, ' ');
    std::string type = words[1] == "double" ? "double precision" : words[1];
    if (driver == &trino_driver() && type == "text") type = "varchar";
    if (driver == &mysql_driver() && type == "timestamp") type = "datetime";
    casts.push_back("CAST(line[" + std::to_string(casts.size() + 1) + "] AS " + type + ")");
    declared.push_back(words[0] + " " + type);
  }
  run_sql(location, "CREATE TABLE " + table + " (" + join(declared, ", ") + ")");
  const Table lines = Engine{}.query("FROM read_csv(" + sql_text(file) + ", header = true, all_varchar = true)");
  Names rows;
  for (const Row& row : lines) {
    Names cells;
    for (const Node& cell : row) cells.push_back(cell.is_null() ? "NULL" : sql_text(cell.text()));
    rows.push_back("(" + join(cells, ", ") + ")");
  }
  std::string values = "VALUES " + join(rows, ", ");
  if (driver == &trino_driver()) {  // It takes a minute to plan thousands of literals.
    const std::string json = sql_text(strict_json(Node::List{lines.begin(), lines.end()}));
    values = "SELECT " + join(casts, ", ") + " FROM UNNEST(CAST(json_parse(" + json +
             ") AS array(array(varchar)))) AS given (line)";
  }
  run_sql(location, "INSERT INTO " + table + " " + values);
}

}  // namespace tidemark
