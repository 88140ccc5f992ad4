#include "data/place/duckdb_file.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "data/database/catalog.hpp"
#include "data/database/drivers.hpp"
#include "data/database/sql.hpp"
#include "data/files/nested_fields.hpp"
#include "data/place/engine_database.hpp"

namespace tidemark {
namespace {

/// Its views name their tables with it, as dbt writes them.
std::string catalog_name_of(const std::string& path) {
  const std::string stem = split(std::filesystem::path{path}.filename().string(), '.')[0];
  return stem.empty() || is_one_of(lower(stem), {"main", "memory", "system", "temp"}) ? stem + "_db" : stem;
}

/// False if the engine has another file of that name.
bool attach_file(Engine& engine, const std::string& path, const std::string& catalog) {
  const Table known =
      engine.query("SELECT path FROM duckdb_databases() WHERE lower(database_name) = " + sql_text(lower(catalog)));
  if (!known.empty()) return known[0][0] == Node{canonical_path(path)};
  try {
    engine.run(
        fmt::format("ATTACH {} AS {} (TYPE duckdb, READ_ONLY)", sql_text(canonical_path(path)), sql_name(catalog)));
    return true;
  } catch (const QueryError& failure) {
    if (contains(failure.detail, "Could not set lock"))
      throw Error{{path},
                  "another process has this DuckDB file open for writing",
                  "run again when it has finished, or have it open the file read-only"};
    throw Error{{path},
                std::string{"cannot open this DuckDB file: "} + failure.what(),
                "it may be damaged, or in a newer format than that of DuckDB " TIDEMARK_DUCKDB_VERSION};
  }
}

void use_file(Engine& engine, const std::string& path) {
  attach_file(engine, path, catalog_name_of(path));
  engine.run("USE " + sql_name(catalog_name_of(path)));
}

class AttachedRows final : public Origin {
 public:
  AttachedRows(Engine& engine, const DatabaseRows& source) : name_{source.address.text()} {
    const std::string& path = source.address.text();
    if (!source.table.empty()) name_ += " " + source.table;
    const std::string table = quoted_table(duckdb_driver(), source.table);
    const std::string catalog = catalog_name_of(path);
    try {
      table_ = !source.table.empty() && attach_file(engine, path, catalog)
                   ? sql_name(catalog) + "." + table
                   : copy_of(engine, path, source.table.empty() ? without_semicolon(source.query) : "FROM " + table);
      for (const Row& row : engine.query("SELECT column_name, column_type FROM (DESCRIBE " + table_ + ")"))
        fields_.push_back({row[0].text(), row[1].text()});
      add_struct_fields(engine, fields_);
    } catch (const QueryError& failure) {
      throw error_about_cells({name_}, "cannot read it: " + problem_of(failure));
    }
  }

  [[nodiscard]] Format format() const override { return Format::table; }
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] std::string table() const override { return "(SELECT * FROM " + table_ + ")"; }

  bool recover(const QueryError& failure) override {
    if (!failure.detail.starts_with("IO Error")) return false;
    throw Error{{name_}, std::string{"cannot read it: "} + failure.what(), "the file may be damaged or cut short"};
  }

 private:
  /// The query runs where its names mean that file's tables, and no other's.
  std::string copy_of(Engine& engine, const std::string& path, const std::string& query) {
    const std::string copy = scratch_.new_file_name();
    {
      Engine own{engine.options(), engine.zone()};
      use_file(own, path);
      own.run("ATTACH " + sql_text(copy) + " AS tidemark_copy (TYPE duckdb)");
      own.run("CREATE TABLE tidemark_copy.main.copied AS " + query);
    }
    attach_file(engine, copy, copy);
    return sql_name(copy) + ".main.copied";
  }

  std::string name_;
  ScratchFolder scratch_;
  std::string table_;
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<Database> open_duckdb_file(const std::string& path, const EngineOptions& options, const Zone& zone) {
  auto database = std::make_unique<EngineDatabase>(options, zone);
  database->set_name(path);
  use_file(database->engine(), path);
  return database;
}

std::unique_ptr<Origin> attach_duckdb_rows(Engine& engine, const DatabaseRows& source) {
  return std::make_unique<AttachedRows>(engine, source);
}

}  // namespace tidemark
