#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/address.hpp"
#include "base/time.hpp"
#include "base/value.hpp"
#include "data/database/driver.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

/// What a column is declared to hold. Times come as text, and booleans as 0 and 1. SQLite's may hold anything.
enum class DbType { any, integer, decimal, single, real, boolean, text, date, time, zoned_time, other };

struct DbColumn {
  std::string name;
  DbType type = DbType::any;
  bool is_padded = false;  ///< The engine's SQL sees the spaces that fill a char(n). Its rows come without them.
};
using DbColumns = std::vector<DbColumn>;

/// The database has refused a statement for what it says, and can go on with another.
struct StatementError : Error {
  using Error::Error;
};

/// For a server's complaint that came while it worked on rows, and so may quote one.
template <class Failure>
[[nodiscard]] Failure quoting_rows(Failure failure) {
  failure.without_cells = "the database failed on a value, or for a reason that only the run's own output gives";
  return failure;
}

[[nodiscard]] Error timed_out(const std::string& name, Millis timeout);

struct DatabaseOptions {
  enum class Mode { read_only, write, create } mode = Mode::read_only;
  std::optional<Millis> timeout{};  ///< For each statement.
  std::string zone = "UTC";         ///< The session's.
  std::string role = "database";    ///< What messages call it.
};

/// A connection. Failures throw Error, with no password in it.
class Database {
 public:
  using RowReader = std::function<void(ValueRow)>;
  using ColumnReader = std::function<void(const DbColumns&)>;

  virtual ~Database() = default;

  [[nodiscard]] virtual const Driver& driver() const = 0;
  /// Its location, without secrets.
  [[nodiscard]] virtual const std::string& name() const = 0;

  /// Runs one statement, and streams its rows. The readers must not use this connection.
  void run(const std::string& sql, ValueRow parameters = {}, const RowReader& on_row = {},
           const ColumnReader& on_columns = {}) {
    execute(sql, parameters, on_row, on_columns);
  }
  void run(const std::string& sql, std::initializer_list<Value> parameters, const RowReader& on_row = {}) {
    execute(sql, {parameters.begin(), parameters.size()}, on_row, {});
  }
  /// The first cell of the result, if that is a whole number.
  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& sql,
                                                    std::initializer_list<Value> parameters = {});

  /// How a statement refers to its parameter, counted from 1.
  [[nodiscard]] std::string placeholder(std::size_t number) const;
  /// The same for a time, which is given as text.
  [[nodiscard]] std::string time_placeholder(std::size_t number) const;
  [[nodiscard]] std::string quoted(std::string_view name) const { return driver().quoted(name); }

  /// Starts a transaction that sees one state throughout.
  void begin_reading();
  /// Starts a transaction, after waiting for up to two minutes for those that name the same lock. Only for a
  /// driver that has `tables`.
  virtual void begin_writing(int lock);
  /// The type of a column that each new table must have as its primary key, if this server insists on one.
  [[nodiscard]] virtual std::optional<std::string> required_key_type() { return std::nullopt; }
  void commit();
  void rollback() noexcept;

 private:
  virtual void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
                       const ColumnReader& on_columns) = 0;
  /// For the settings that last as long as a transaction.
  virtual void after_begin() {}
  /// For a lock that outlasts its transaction.
  virtual void unlock() {}
};

/// Opens a database that no address can name.
class Connector {
 public:
  virtual ~Connector() = default;
  [[nodiscard]] virtual const Driver& driver() const = 0;
  /// What it is called, with no secret in it.
  [[nodiscard]] virtual Address address() const = 0;
  /// For reading. Throws Error.
  [[nodiscard]] virtual std::unique_ptr<Database> open(const DatabaseOptions& options) = 0;
};

/// Inserts rows a few hundred at a time.
class Inserter {
 public:
  /// The statement is `head`, the rows' values, and `tail`.
  Inserter(Database& database, std::string head, std::size_t width, std::string tail = {});

  void add(ValueRow row);
  void flush();

 private:
  Database& database_;
  std::string head_;
  std::string tail_;
  std::size_t width_;
  std::vector<Value> values_;
  std::vector<std::string> texts_;
  std::size_t bytes_ = 0;
  std::pair<std::size_t, std::string> statement_;  // For so many values.
};

/// `location` is a postgresql://, mysql:// or trino:// URL, or else the path of a SQLite file.
[[nodiscard]] std::unique_ptr<Database> open_database(const Address& address, const DatabaseOptions& options);

/// Whether the location is a server's URL, a file that starts as SQLite's or DuckDB's do, or one with an ADBC
/// connection.
[[nodiscard]] bool is_database(const Address& address);
[[nodiscard]] bool is_sqlite_file(const std::string& path);
[[nodiscard]] bool is_duckdb_file(const std::string& path);
[[nodiscard]] bool is_connection_file(const std::string& path);

}  // namespace tidemark
