#include "history/sql/sql_schema.hpp"

#include <fmt/core.h>

#include <array>

#include "history/store/store.hpp"

namespace tidemark {
namespace {

constexpr std::int64_t k_application_id = 0x54444D4B;  // "TDMK"

struct Migration {
  const char* sqlite;
  const char* postgres;
};

// Step N takes a repository from format version N to N + 1. A released step is never edited.
// PostgreSQL's series have hash indexes, since a metric's text may be too long for a B-tree.
constexpr std::array k_migrations{
    Migration{R"(
CREATE TABLE series (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL, tags TEXT NOT NULL, metric TEXT NOT NULL, UNIQUE (key, tags));
CREATE TABLE series_tags (
  name TEXT NOT NULL, value TEXT NOT NULL, series INTEGER NOT NULL REFERENCES series,
  PRIMARY KEY (name, value, series)) WITHOUT ROWID;
CREATE TABLE points (
  series INTEGER NOT NULL REFERENCES series, time INTEGER NOT NULL, value REAL, structure TEXT,
  PRIMARY KEY (series, time)) WITHOUT ROWID;
CREATE TABLE verdicts (
  series INTEGER NOT NULL REFERENCES series, time INTEGER NOT NULL, suite TEXT NOT NULL, name TEXT NOT NULL,
  status TEXT NOT NULL, lower REAL, upper REAL, message TEXT NOT NULL,
  PRIMARY KEY (series, time, suite, name)) WITHOUT ROWID;
CREATE TABLE records (
  series INTEGER NOT NULL REFERENCES series, kind TEXT NOT NULL, name TEXT NOT NULL, time INTEGER NOT NULL,
  body TEXT NOT NULL, PRIMARY KEY (series, kind, name, time)) WITHOUT ROWID)",
              R"(
CREATE TABLE tidemark_format (version integer NOT NULL);
INSERT INTO tidemark_format VALUES (0);
CREATE TABLE tidemark_series (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, key text NOT NULL, tags text NOT NULL, metric text NOT NULL);
CREATE INDEX ON tidemark_series USING hash (key);
CREATE INDEX ON tidemark_series USING hash ((key || tags));
CREATE TABLE tidemark_series_tags (name text NOT NULL, value text NOT NULL, series bigint NOT NULL REFERENCES tidemark_series);
CREATE INDEX ON tidemark_series_tags USING hash (value);
CREATE TABLE tidemark_points (
  series bigint NOT NULL REFERENCES tidemark_series, time bigint NOT NULL, value double precision, structure text,
  PRIMARY KEY (series, time));
CREATE TABLE tidemark_verdicts (
  series bigint NOT NULL REFERENCES tidemark_series, time bigint NOT NULL, suite text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL, status text NOT NULL, lower double precision, upper double precision,
  message text NOT NULL, PRIMARY KEY (series, time, suite, name));
CREATE TABLE tidemark_records (
  series bigint NOT NULL REFERENCES tidemark_series, kind text COLLATE "C" NOT NULL, name text COLLATE "C" NOT NULL,
  time bigint NOT NULL, body text NOT NULL, PRIMARY KEY (series, kind, name, time)))"},
    // It rewrites no row. A verdict's name becomes its check's key, and its title is the name where that differs.
    Migration{R"(
ALTER TABLE verdicts ADD COLUMN title TEXT;
ALTER TABLE verdicts ADD COLUMN reason TEXT;
ALTER TABLE verdicts ADD COLUMN value REAL;
ALTER TABLE verdicts ADD COLUMN expected REAL;
ALTER TABLE verdicts ADD COLUMN score REAL)",
              R"(
ALTER TABLE tidemark_verdicts ADD COLUMN title text, ADD COLUMN reason text, ADD COLUMN value double precision,
  ADD COLUMN expected double precision, ADD COLUMN score double precision)"},
    // Its tables are those of format 2. What changes in the rows is in upgrade.cpp.
    Migration{"", ""}};
static_assert(k_migrations.size() == k_format_version);

std::int64_t stored_version(Database& database) {
  if (!is_sqlite(database)) {
    const auto has = [&](const char* table) {
      return database.integer("SELECT count(*) FROM pg_class WHERE relname = $1 AND pg_table_is_visible(oid)",
                              {table}) > 0;
    };
    const bool has_points = has("tidemark_points");  // First, since another process may be creating them all.
    if (has("tidemark_format")) return database.integer("SELECT max(version) FROM tidemark_format").value_or(0);
    if (has_points)
      throw Error{
          {database.name()}, "the repository is damaged: tidemark_format is missing", "restore it from a backup"};
    return 0;
  }
  const auto version = database.integer(
      "SELECT user_version FROM pragma_application_id, pragma_user_version WHERE application_id = ? OR "
      "(application_id = 0 AND NOT EXISTS (SELECT * FROM sqlite_master))",
      {k_application_id});
  if (!version)
    throw Error{{database.name()},
                "this SQLite file is not a Tidemark repository",
                "name another file; this one was left as it is"};
  return *version;
}

}  // namespace

std::size_t format_version(Database& database) {
  const auto version = static_cast<std::size_t>(stored_version(database));
  if (version > k_migrations.size()) {
    throw Error{{database.name()},
                fmt::format("the repository has format version {}, which is newer than this program's {}", version,
                            k_migrations.size()),
                "upgrade tidemark"};
  }
  return version;
}

void migrate(Database& database, std::size_t from_version) {
  for (const Migration& step : std::span{k_migrations}.subspan(from_version)) {
    for (const std::string& statement : split(is_sqlite(database) ? step.sqlite : step.postgres, ';')) {
      if (!statement.empty()) database.run(statement);
    }
  }
  if (is_sqlite(database)) database.run(fmt::format("PRAGMA application_id = {}", k_application_id));
  database.run((is_sqlite(database) ? "PRAGMA user_version = " : "UPDATE tidemark_format SET version = ") +
               std::to_string(k_format_version));
}

void create_tables(Database& database) {
  // Readers and one writer can then work at once.
  if (is_sqlite(database)) database.run("PRAGMA journal_mode = WAL");
  database.begin_writing(k_repository_lock);
  if (format_version(database) == 0) migrate(database, 0);  // Unless another process was first.
  database.commit();
}

}  // namespace tidemark
