#include "repository/sqlite.hpp"

#include <sqlite3.h>

#include "core/bounds.hpp"
#include "core/files.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr int k_wait_millis = 120'000;

}  // namespace

void Sqlite::Close::operator()(sqlite3* handle) const noexcept { sqlite3_close_v2(handle); }
void Sqlite::Close::operator()(sqlite3_stmt* handle) const noexcept { sqlite3_finalize(handle); }

Sqlite::Sqlite(std::string path, bool create) : path_{std::move(path)} {
  sqlite3* opened = nullptr;
  // An absolute path, so that no name is taken for a URI or for :memory:.
  const int result =
      sqlite3_open_v2(canonical_path(path_).c_str(), &opened,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(opened);
  if (result != SQLITE_OK) fail();
  sqlite3_busy_timeout(opened, k_wait_millis);
}

void Sqlite::fail() const {
  const std::string said = sqlite3_errmsg(handle_.get());
  switch (sqlite3_errcode(handle_.get())) {
    case SQLITE_NOTADB:
      throw Error{{path_},
                  "this is not a repository, or it is damaged: " + said,
                  "check the path, or restore it from a backup; a JSON repository's name must end in .json"};
    case SQLITE_CORRUPT:
      throw Error{{path_}, "the repository is damaged: " + said, "restore it from a backup; it was left as it is"};
    case SQLITE_CANTOPEN:
      throw Error{{path_}, "cannot open the repository", "check that its folder exists, and that you may write there"};
    case SQLITE_READONLY:
      throw Error{{path_}, "the repository is read-only", "check the permissions of the file and its folder"};
    case SQLITE_BUSY:
      throw Error{
          {path_}, "another process has kept the repository locked for two minutes", "run again when it has finished"};
    case SQLITE_FULL:
    case SQLITE_IOERR:
      throw Error{{path_}, "cannot use the repository: " + said, "check the disk and its free space, and run again"};
    default:
      throw Error{{path_}, "cannot use the repository: " + said, "run tidemark repo check"};
  }
}

sqlite3_stmt* Sqlite::prepare(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr) != SQLITE_OK)
    fail();
  statements_[std::string{sql}].reset(statement);
  return statement;
}

std::int64_t Sqlite::integer(std::string_view sql) {
  Query one = query(sql);
  return one.step() ? one.integer(0) : 0;
}

void Sqlite::run_script(const std::string& sql) {
  if (sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Sqlite::use_wal() {
  // When several processes switch a new file at once, SQLite answers "busy" without calling the busy handler.
  for (int waited = 0;; waited += sqlite3_sleep(5)) {
    const int result = sqlite3_exec(handle_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    if (result == SQLITE_OK) return;
    if (result != SQLITE_BUSY || waited >= k_wait_millis) fail();
  }
}

void Sqlite::rollback() noexcept { sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

Sqlite::Query::~Query() { sqlite3_reset(statement_); }

bool Sqlite::Query::step() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.fail();
  return result == SQLITE_ROW;
}

std::int64_t Sqlite::Query::integer(int column) const { return sqlite3_column_int64(statement_, column); }

double Sqlite::Query::real(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL ? k_no_value
                                                                : sqlite3_column_double(statement_, column);
}

std::string Sqlite::Query::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes == nullptr ? std::string{}
                          : std::string{bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Sqlite::Query::bind(int position, std::int64_t value) { sqlite3_bind_int64(statement_, position, value); }
void Sqlite::Query::bind(int position, double value) { sqlite3_bind_double(statement_, position, value); }

void Sqlite::Query::bind(int position, std::string_view value) {
  sqlite3_bind_text64(statement_, position, value.empty() ? "" : value.data(), value.size(), SQLITE_STATIC,
                      SQLITE_UTF8);
}

}  // namespace tidemark
