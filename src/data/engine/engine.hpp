#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <atomic>
#include "base/file_version.hpp"
#include "base/node.hpp"
#include "base/time.hpp"
#include "base/value.hpp"
#include "tidemark/error.hpp"

struct _duckdb_connection;

namespace tidemark {

class ObjectStorage;
class Storage;

/// A time as the functions that are given to the engine return it.
[[nodiscard]] inline std::optional<double> as_millis(std::optional<Timestamp> time) {
  return time ? std::optional{static_cast<double>(to_millis(*time))} : std::nullopt;
}

/// The engine refused or could not finish a query. `what` is its own first line, and `detail` all that it said.
struct QueryError : Error {
  explicit QueryError(const std::string& said);
  [[nodiscard]] bool is_out_of_memory() const { return detail.starts_with("Out of Memory"); }
  std::string detail;
};

struct EngineOptions {
  std::string memory_limit{};  ///< Such as "2GB". Past it the engine spills to disk. Empty leaves it the choice.
  std::size_t threads = 0;     ///< 0 is one for each core.
  /// Called from another thread while a long query runs, with the share done, and with 1 at its end.
  std::function<void(double)> progress{};
  std::optional<Millis> timeout{};  ///< For each query, here or in a database.

  /// How many engines may work at once. A small table keeps only one core busy, but limits are for one.
  [[nodiscard]] std::size_t workers() const;
  /// For one of so many engines that work at once on equal tasks. More threads than cores would only spin.
  [[nodiscard]] EngineOptions shared_among(std::size_t engines) const;
};

/// One row of a result, valid during the call that receives it. Columns are DOUBLE, BIGINT or VARCHAR.
class RowView {
 public:
  struct Vector;
  RowView(const std::vector<Vector>& columns, std::size_t row) : columns_{columns}, row_{row} {}
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Value value(std::size_t column) const;
  [[nodiscard]] std::optional<double> number(std::size_t column) const;
  [[nodiscard]] std::optional<std::string_view> text(std::size_t column) const;
  [[nodiscard]] Node::List cells() const;

 private:
  const std::vector<Vector>& columns_;
  std::size_t row_;
};

using Row = Node::List;
using Table = std::vector<Row>;

/// A whole result, to be read column by column, and by several threads at once.
class ResultColumns {
 public:
  struct Batch;
  explicit ResultColumns(std::vector<std::shared_ptr<const Batch>> batches) : batches_{std::move(batches)} {}

  /// Texts are valid for as long as this is.
  [[nodiscard]] std::vector<std::optional<std::string_view>> texts(std::size_t column) const;
  /// Of a BIGINT that is never null.
  [[nodiscard]] std::vector<std::int64_t> integers(std::size_t column) const;

 private:
  std::vector<std::shared_ptr<const Batch>> batches_;
};

/// Counts the rows that pass a place in a statement, which spares a scan for counting them.
class RowCounter {
 public:
  RowCounter(std::string function, const std::atomic<std::size_t>& rows)
      : function_{std::move(function)}, rows_{&rows} {}
  /// It is true, and counts each row for which it is evaluated.
  [[nodiscard]] std::string sql() const { return function_ + "()"; }
  [[nodiscard]] std::size_t count() const { return *rows_; }

 private:
  std::string function_;
  const std::atomic<std::size_t>* rows_;
};

/// An embedded DuckDB, in memory, that downloads nothing.
class Engine {
 public:
  explicit Engine(const EngineOptions& options = {}, const Zone& zone = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  [[nodiscard]] const Zone& zone() const;
  [[nodiscard]] const EngineOptions& options() const;
  /// In bytes: that of the options, or else the engine's own choice.
  [[nodiscard]] double memory_limit();
  using Visitor = std::function<void(const RowView&)>;
  /// Runs one statement. Throws QueryError.
  void each_row(const std::string& sql, const Visitor& visit);
  /// The same without holding the whole result, so `visit` must not use the engine.
  void stream(const std::string& sql, const Visitor& visit);
  [[nodiscard]] Table query(const std::string& sql);
  [[nodiscard]] ResultColumns columns(const std::string& sql);
  void run(const std::string& sql, ValueRow parameters = {}) { execute(sql, nullptr, false, parameters); }
  /// The parser's complaint about the statement, if it has one. Nothing runs.
  [[nodiscard]] std::optional<std::string> syntax_error(const std::string& sql);

  /// Makes a function of ours callable from SQL, and returns its name there. Functions with the same `identity` are
  /// taken to be the same. They run on several threads at once, and must not throw.
  using TextFunction = std::function<std::optional<double>(std::string_view)>;
  using NumberFunction = std::function<std::optional<double>(double)>;
  [[nodiscard]] std::string text_function(const std::string& identity, TextFunction function);
  [[nodiscard]] std::string number_function(const std::string& identity, NumberFunction function);

  /// A new one. It must not outlive the engine.
  [[nodiscard]] RowCounter row_counter();

  /// For as long as the result lives, each statement ends in an Error if one of the files has changed. So all that is
  /// read of a file, by however many statements, is of one version.
  [[nodiscard]] std::shared_ptr<const void> require_current(std::vector<FileVersion> files);

  /// That which holds the path. Statements can then read its files. Throws Error.
  [[nodiscard]] Storage& storage_of(const std::string& path);
  /// The same for S3.
  [[nodiscard]] ObjectStorage& objects();

  [[nodiscard]] _duckdb_connection* connection() const;

 private:
  using BatchVisitor = std::function<void(std::shared_ptr<const ResultColumns::Batch>)>;
  void execute(const std::string& sql, const BatchVisitor& visit, bool streaming, ValueRow parameters = {});
  void execute_unguarded(const std::string& sql, const BatchVisitor& visit, bool streaming, ValueRow parameters);

  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// While it lives, all of the engine's statements have the same `now()`. What they change in tables is undone with it.
class OneMoment {
 public:
  explicit OneMoment(Engine& engine) : engine_{engine} { engine.run("BEGIN"); }
  OneMoment(const OneMoment&) = delete;
  OneMoment& operator=(const OneMoment&) = delete;
  ~OneMoment();

 private:
  Engine& engine_;
};

/// Throws UsageError at `where` if the user's piece of SQL is malformed.
void check_sql(Engine& engine, const std::string& name, const std::string& sql, const Location& where);

}  // namespace tidemark
