#include "repository/sqlite_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/json.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/memory_store.hpp"
#include "repository/sqlite.hpp"

namespace tidemark {
namespace {

constexpr std::int64_t k_application_id = 0x54444D4B;  // "TDMK"

// Step N takes a file from format version N to N + 1. A released step is never edited.
constexpr std::array k_migrations{R"(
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
  body TEXT NOT NULL, PRIMARY KEY (series, kind, name, time)) WITHOUT ROWID;
)"};

/// The file's format version; 0 if it is still empty.
std::size_t checked_version(Sqlite& database) {
  Sqlite::Query header =
      database.query("SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version");
  header.step();
  if (header.integer(0) != k_application_id && (header.integer(0) != 0 || header.integer(2) > 0)) {
    throw Error{{database.path()},
                "this SQLite file is not a Tidemark repository",
                "name another file; this one was left as it is"};
  }
  const auto version = static_cast<std::size_t>(header.integer(1));
  if (version > k_migrations.size()) {
    throw Error{{database.path()},
                fmt::format("the repository has format version {}, which is newer than this program's {}", version,
                            k_migrations.size()),
                "upgrade tidemark"};
  }
  return version;
}

std::int64_t row_limit(std::size_t last) { return last == k_all ? -1 : static_cast<std::int64_t>(last); }

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(Sqlite database) : database_{std::move(database)} {
    database_.run("PRAGMA synchronous = FULL");   // A run that was reported as saved survives a power cut.
    database_.run("PRAGMA cache_size = -65536");  // Up to 64 MB. With 2, a run of many series spills page by page.
    if (checked_version(database_) == k_migrations.size()) return;
    database_.use_wal();
    database_.run("BEGIN IMMEDIATE");
    for (std::size_t version = checked_version(database_); version < k_migrations.size(); ++version) {
      database_.run_script(k_migrations.at(version));
    }
    database_.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT", k_application_id,
                                     k_migrations.size()));
  }

  void begin(Access access) override { database_.run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN"); }
  void commit() override { database_.run("COMMIT"); }
  void rollback() noexcept override { database_.rollback(); }

  std::vector<Series> find_series(const Metric* metric, const Tags& tags) override {
    constexpr std::string_view k_select = "SELECT id, metric, tags, key FROM series ";
    Sqlite::Query rows =
        metric != nullptr ? database_.query(fmt::format("{}WHERE key = ?", k_select), metric->key())
        : tags.empty()
            ? database_.query(k_select)
            : database_.query(
                  fmt::format("{}WHERE id IN (SELECT series FROM series_tags WHERE name = ? AND value = ?)", k_select),
                  tags.begin()->first, tags.begin()->second);
    std::map<std::pair<std::string, Tags>, Series> ordered;
    while (rows.step()) {
      Series series{rows.integer(0), rows.text(1), tags_from_node(parse_json(rows.text(2), database_.path()))};
      if (has_tags(series.tags, tags)) ordered.emplace(std::pair{rows.text(3), series.tags}, series);
    }
    std::vector<Series> found;
    found.reserve(ordered.size());
    for (auto& [key, series] : ordered) found.push_back(std::move(series));
    return found;
  }

  std::optional<SeriesId> series_id(const Metric& metric, const Tags& tags) override {
    const std::string text = stored_json(tags_to_node(tags));
    Sqlite::Query row = database_.query("SELECT id FROM series WHERE key = ? AND tags = ?", metric.key(), text);
    return row.step() ? std::optional{row.integer(0)} : std::nullopt;
  }

  SeriesId add_series(const Metric& metric, const Tags& tags) override {
    if (const auto known = series_id(metric, tags)) return *known;
    database_.run("INSERT INTO series (key, tags, metric) VALUES (?, ?, ?)", metric.key(),
                  stored_json(tags_to_node(tags)), metric.text());
    const SeriesId id = database_.integer("SELECT last_insert_rowid()");
    for (const auto& [name, value] : tags) database_.run("INSERT INTO series_tags VALUES (?, ?, ?)", name, value, id);
    return id;
  }

  std::vector<StoredPoint> points(SeriesId series, TimeRange range, std::size_t last) override {
    Sqlite::Query rows = database_.query(
        "SELECT time, value, structure FROM points WHERE series = ? AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT "
        "?",
        series, to_millis(range.from), to_millis(range.to), row_limit(last));
    std::vector<StoredPoint> found;
    while (rows.step()) found.push_back({from_millis(rows.integer(0)), rows.real(1), rows.text(2)});
    std::ranges::reverse(found);
    return found;
  }

  void put_points(SeriesId series, std::span<const StoredPoint> points) override {
    for (const StoredPoint& point : points) {
      database_.run("REPLACE INTO points VALUES (?, ?, ?, nullif(?, ''))", series, to_millis(point.time), point.value,
                    point.structure);
    }
  }

  void erase_points(SeriesId series, TimeRange range) override {
    database_.run("DELETE FROM points WHERE series = ? AND time BETWEEN ? AND ?", series, to_millis(range.from),
                  to_millis(range.to));
  }

  std::vector<StoredVerdict> verdicts(SeriesId series, TimeRange range) override {
    Sqlite::Query rows = database_.query(
        "SELECT time, suite, name, status, lower, upper, message FROM verdicts WHERE series = ? AND time BETWEEN ? AND "
        "? ORDER BY time, suite, name",
        series, to_millis(range.from), to_millis(range.to));
    std::vector<StoredVerdict> found;
    while (rows.step())
      found.push_back({from_millis(rows.integer(0)), rows.text(1), rows.text(2), parse_status(rows.text(3)),
                       rows.real(4), rows.real(5), rows.text(6)});
    return found;
  }

  void put_verdict(SeriesId series, const StoredVerdict& verdict) override {
    database_.run("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", series, to_millis(verdict.time),
                  verdict.suite, verdict.check, status_name(verdict.status), verdict.lower, verdict.upper,
                  verdict.message);
  }

  void erase_verdicts(SeriesId series, TimeRange range) override {
    database_.run("DELETE FROM verdicts WHERE series = ? AND time BETWEEN ? AND ?", series, to_millis(range.from),
                  to_millis(range.to));
  }

  std::vector<Record> records(SeriesId series, const std::optional<std::string>& kind,
                              const std::optional<std::string>& name, TimeRange range, std::size_t last) override {
    // The conditions are left out, not made optional, so that the primary key serves the common case.
    const std::string sql = fmt::format(
        "SELECT kind, name, time, body FROM records WHERE series = ?1{}{} AND time BETWEEN ?4 AND ?5 ORDER BY time "
        "DESC, kind DESC, name DESC LIMIT ?6",
        kind ? " AND kind = ?2" : "", name ? " AND name = ?3" : "");
    const std::string wanted_kind = kind.value_or("");
    const std::string wanted_name = name.value_or("");
    Sqlite::Query rows = database_.query(sql, series, wanted_kind, wanted_name, to_millis(range.from),
                                         to_millis(range.to), row_limit(last));
    std::vector<Record> found;
    while (rows.step()) found.push_back({rows.text(0), rows.text(1), from_millis(rows.integer(2)), rows.text(3)});
    std::ranges::reverse(found);
    return found;
  }

  void put_record(SeriesId series, const Record& record) override {
    database_.run("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", series, record.kind, record.name,
                  to_millis(record.time), record.body);
  }

  void erase_record(SeriesId series, const Record& record) override {
    database_.run("DELETE FROM records WHERE series = ? AND kind = ? AND name = ? AND time = ?", series, record.kind,
                  record.name, to_millis(record.time));
  }

  Names find_damage() override {
    Names damage;
    Sqlite::Query rows = database_.query(
        "SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok' UNION ALL SELECT DISTINCT 'rows of ' || "
        "\"table\" || ' belong to no series' FROM pragma_foreign_key_check");
    while (rows.step()) damage.push_back(rows.text(0));
    return damage;
  }

 private:
  Sqlite database_;
};

}  // namespace

std::unique_ptr<Store> open_sqlite_store(const std::string& path, Access access) {
  Sqlite database{path, access == Access::write};
  // A writer has made the file and not yet its tables, or was stopped in between.
  if (access == Access::read && checked_version(database) == 0) return std::make_unique<MemoryStore>();
  return std::make_unique<SqliteStore>(std::move(database));
}

}  // namespace tidemark
