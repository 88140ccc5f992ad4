#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <unordered_map>

#include "base/file_version.hpp"
#include "base/files.hpp"
#include "data/database/connecting.hpp"
#include "data/database/drivers.hpp"

namespace tidemark {
namespace {

struct SqliteClose {
  void operator()(sqlite3* handle) const noexcept { sqlite3_close_v2(handle); }
  void operator()(sqlite3_stmt* handle) const noexcept { sqlite3_finalize(handle); }
};

/// In the order of SQLite's own rules of affinity.
DbType declared_type(const char* declaration) {
  const std::string name = lower(declaration != nullptr ? declaration : "");
  for (const auto& [part, type] : {std::pair{"int", DbType::integer},
                                   {"char", DbType::text},
                                   {"clob", DbType::text},
                                   {"text", DbType::text},
                                   {"real", DbType::real},
                                   {"floa", DbType::real},
                                   {"doub", DbType::real},
                                   {"timestamp", DbType::time},
                                   {"date", DbType::time},
                                   {"dec", DbType::decimal},
                                   {"num", DbType::decimal},
                                   {"bool", DbType::boolean}}) {
    if (contains(name, part)) return type;
  }
  return DbType::any;
}

class Sqlite final : public Database {
 public:
  Sqlite(std::string path, DatabaseOptions options) : path_{std::move(path)}, options_{std::move(options)} {
    using Mode = DatabaseOptions::Mode;
    const int access = options_.mode == Mode::read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (is_frozen()) frozen_.emplace(path_);
    sqlite3* opened = nullptr;
    const int result = sqlite3_open_v2(
        uri().c_str(), &opened,
        access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (options_.mode == Mode::create ? SQLITE_OPEN_CREATE : 0),
        nullptr);
    handle_.reset(opened);
    if (result != SQLITE_OK) fail();
    sqlite3_busy_timeout(opened, k_lock_wait_seconds * 1000);
    if (options_.mode == Mode::read_only) sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);  // VACUUM INTO would write.
    const auto is_late = [](void* deadline) { return clock_now() > *static_cast<Timestamp*>(deadline) ? 1 : 0; };
    if (options_.timeout) sqlite3_progress_handler(opened, 10'000, is_late, &deadline_);
  }

  [[nodiscard]] const Driver& driver() const override { return sqlite_driver(); }
  [[nodiscard]] const std::string& name() const override { return path_; }

  void begin_writing(int /*lock*/) override { run("BEGIN IMMEDIATE"); }

 private:
  /// A reader of a WAL file makes two more beside it. In a read-only folder it cannot, and beside a file that is
  /// read-only or another user's they would stay, and lock out its owner. So that is read without locks.
  [[nodiscard]] bool is_frozen() const {
    const std::string path = canonical_path(path_);
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || file_exists(path + "-wal")) return false;
    const bool is_locked_out = ::access(path.c_str(), W_OK) != 0 || ::access(beside(path, ".").c_str(), W_OK) != 0;
    if (options_.mode != DatabaseOptions::Mode::read_only) return is_locked_out;
    constexpr std::size_t k_journal_byte = 18;
    const bool is_wal = file_head(path, k_journal_byte + 1).ends_with('\2');
    return is_wal && (is_locked_out || status.st_uid != ::geteuid());
  }

  [[nodiscard]] std::string uri() const {
    return "file:" + replace_all(replace_all(replace_all(canonical_path(path_), "%", "%25"), "?", "%3F"), "#", "%23") +
           (frozen_ ? "?immutable=1" : "");
  }

  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override {
    if (options_.timeout) deadline_ = clock_now() + *options_.timeout;
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> running{prepare(sql), sqlite3_reset};
    sqlite3_stmt* statement = running.get();
    for (std::size_t i = 0; i < parameters.size(); ++i) bind(statement, static_cast<int>(i) + 1, parameters[i]);
    int result = sqlite3_step(statement);
    // When several processes switch a new file to WAL at once, SQLite answers "busy" without waiting.
    for (int waited = 0;
         result == SQLITE_BUSY && sql.starts_with("PRAGMA journal_mode") && waited < k_lock_wait_seconds * 1000;) {
      waited += sqlite3_sleep(5);
      sqlite3_reset(statement);
      result = sqlite3_step(statement);
    }
    if (result != SQLITE_ROW && result != SQLITE_DONE) fail();
    const int width = sqlite3_column_count(statement);
    if (on_columns) {
      DbColumns columns;
      for (int i = 0; i < width; ++i)
        columns.push_back({sqlite3_column_name(statement, i), declared_type(sqlite3_column_decltype(statement, i))});
      on_columns(columns);
    }
    row_.resize(static_cast<std::size_t>(width));
    blobs_.resize(row_.size());
    for (; result == SQLITE_ROW; result = sqlite3_step(statement)) {
      for (std::size_t i = 0; i < row_.size(); ++i)
        row_[i] = read(sqlite3_column_value(statement, static_cast<int>(i)), blobs_[i]);
      if (on_row) on_row(row_);
    }
    if (frozen_) frozen_->require_current();
    if (result != SQLITE_DONE) fail();
  }

  sqlite3_stmt* prepare(const std::string& sql) {
    constexpr std::size_t k_most_kept = 64;
    if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
    if (statements_.size() == k_most_kept) statements_.clear();
    std::array<std::unique_ptr<sqlite3_stmt, SqliteClose>, 2> parsed;
    const char* rest = sql.c_str();
    for (auto& one : parsed) {
      sqlite3_stmt* statement = nullptr;
      if (sqlite3_prepare_v2(handle_.get(), rest, -1, &statement, &rest) != SQLITE_OK) fail();
      one.reset(statement);
    }
    if (!parsed[0] || parsed[1]) throw StatementError{{path_}, "the SQL must be one statement"};
    return statements_.emplace(sql, std::move(parsed[0])).first->second.get();
  }

  static void bind(sqlite3_stmt* statement, int position, const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      sqlite3_bind_int64(statement, position, *whole);
    } else if (const auto* real = std::get_if<double>(&value)) {
      sqlite3_bind_double(statement, position, *real);
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      sqlite3_bind_text64(statement, position, text->empty() ? "" : text->data(), text->size(), SQLITE_STATIC,
                          SQLITE_UTF8);
    } else {
      sqlite3_bind_null(statement, position);
    }
  }

  static Value read(sqlite3_value* cell, std::string& blob) {
    const int type = sqlite3_value_type(cell);
    if (type == SQLITE_NULL) return {};
    if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_value_int64(cell)};
    if (type == SQLITE_FLOAT) return sqlite3_value_double(cell);
    const void* start = type == SQLITE_TEXT ? sqlite3_value_text(cell) : sqlite3_value_blob(cell);
    const std::string_view bytes{static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_value_bytes(cell))};
    return type == SQLITE_TEXT ? bytes : blob = hex_text(bytes);
  }

  [[noreturn]] void fail() const {
    const std::string said = sqlite3_errmsg(handle_.get());
    const auto error = [&](const char* problem, const char* hint) {
      return Error{{path_}, fmt::format(fmt::runtime(problem), options_.role, said), hint};
    };
    switch (sqlite3_errcode(handle_.get())) {
      case SQLITE_NOTADB:
        throw error("this is not a {}, or it is damaged: {}", "check the path, or restore it from a backup");
      case SQLITE_CORRUPT:
        throw error("the {} is damaged: {}", "restore it from a backup; it was left as it is");
      case SQLITE_CANTOPEN:
        throw error("cannot open the {}", "check the path, and the permissions of the file and its folder");
      case SQLITE_READONLY:
        throw error("the {} is read-only", options_.mode == DatabaseOptions::Mode::read_only
                                               ? "a source is opened so; give it a query that only reads"
                                               : "check the permissions of the file and its folder");
      case SQLITE_BUSY:
        throw error("another process has kept the {} locked for two minutes", "run again when it has finished");
      case SQLITE_FULL:
      case SQLITE_IOERR:
        throw error("cannot use the {}: {}", "check the disk and its free space, and run again");
      case SQLITE_INTERRUPT:
        throw timed_out(path_, options_.timeout.value_or(Millis{}));
      default:
        throw StatementError{{path_}, said};
    }
  }

  std::string path_;
  DatabaseOptions options_;
  std::optional<FileVersion> frozen_;
  Timestamp deadline_ = Timestamp::max();
  std::unique_ptr<sqlite3, SqliteClose> handle_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, SqliteClose>> statements_;
  std::vector<Value> row_;
  Names blobs_;
};

}  // namespace

const Driver& sqlite_driver() {
  static const Driver k_driver{
      .name = "SQLite",
      .schemes = {},
      .open = open_as<Sqlite>,
      .quote = "`",  // It takes an unknown name in double quotes for a text.
      .time_placeholder = "{}",
      .list_tables =
          "SELECT '', name, upper(type) FROM sqlite_master WHERE type IN ('table', 'view') AND "
          "substr(name, 1, 7) <> 'sqlite_'",
      .list_keys = R"(SELECT '', own, name, '', parent, referred FROM (
SELECT t.name AS own, c.name, '' AS parent, '' AS referred, c.pk AS place
FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' AND c.pk > 0
UNION ALL
SELECT t.name, k."from", k."table", coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = 1), ''), 0
FROM sqlite_master AS t, pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table' GROUP BY t.name, k.id HAVING count(*) = 1
) ORDER BY place)",
      .has_schemas = false,
      .enforces_types = false,
      .tables = TableSpelling{.label = "TEXT",
                              .whole = "INTEGER",
                              .real = "REAL",
                              .text = "TEXT",
                              .time = "TIMESTAMP",
                              .exists = "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE",
                              .stored_name = "SELECT name FROM sqlite_master WHERE name = ? COLLATE NOCASE",
                              .index = "CREATE INDEX IF NOT EXISTS {2} ON {0} ({1})"}};
  return k_driver;
}

}  // namespace tidemark
