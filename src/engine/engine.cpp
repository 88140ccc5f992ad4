#include "engine/engine.hpp"

#include <duckdb.h>

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "core/files.hpp"
#include "engine/sql.hpp"

namespace tidemark {
namespace {

/// Owns one of DuckDB's handles, all of which are released through a pointer to them.
template <class Handle, void (*Destroy)(Handle*)>
struct Owned {
  Handle handle{};
  Owned() = default;
  explicit Owned(Handle taken) : handle{taken} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(&handle); }
};
using LogicalType = Owned<duckdb_logical_type, duckdb_destroy_logical_type>;

std::string first_line(std::string_view said) {
  if (const std::size_t label = said.find(" Error: "); label < 24) said.remove_prefix(label + 8);
  return std::string{said.substr(0, said.find('\n'))};
}

/// Reports a query's progress for as long as it lives, once the query has proved slow.
class ProgressWatch {
 public:
  ProgressWatch(duckdb_connection connection, const std::function<void(double)>& report)
      : thread_{[this, connection, &report](const std::stop_token& stop) {
          std::unique_lock lock{mutex_};
          bool shown = false;
          while (!wake_.wait_for(lock, stop, Millis{shown ? 100 : 700}, [&] { return stop.stop_requested(); })) {
            report(std::min(std::max(duckdb_query_progress(connection).percentage, 0.0) / 100, 0.99));
            shown = true;
          }
          if (shown) report(1);
        }} {}

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::jthread thread_;
};

struct Function {
  Engine::TextFunction of_text;
  Engine::NumberFunction of_number;
};

}  // namespace

QueryError::QueryError(const std::string& said) : Error{{}, first_line(said)}, detail{said} {}

struct RowView::Vector {
  Vector(duckdb_vector vector, bool holds_text)
      : data{duckdb_vector_get_data(vector)}, validity{duckdb_vector_get_validity(vector)}, is_text{holds_text} {}
  [[nodiscard]] bool has(std::size_t row) const {
    return validity == nullptr || ((validity[row / 64] >> (row % 64)) & 1U) != 0;
  }
  [[nodiscard]] double number(std::size_t row) const { return static_cast<const double*>(data)[row]; }
  [[nodiscard]] std::string_view text(std::size_t row) const {
    duckdb_string_t* cell = static_cast<duckdb_string_t*>(data) + row;
    return {duckdb_string_t_data(cell), duckdb_string_t_length(*cell)};
  }
  void* data;
  std::uint64_t* validity;
  bool is_text;
};

std::optional<double> RowView::number(std::size_t column) const {
  const Vector& vector = columns_[column];
  return vector.has(row_) && !vector.is_text ? std::optional{vector.number(row_)} : std::nullopt;
}

std::optional<std::string_view> RowView::text(std::size_t column) const {
  const Vector& vector = columns_[column];
  return vector.has(row_) && vector.is_text ? std::optional{vector.text(row_)} : std::nullopt;
}

Row RowView::cells() const {
  Row row;
  for (const Vector& vector : columns_) {
    if (!vector.has(row_)) {
      row.emplace_back();
    } else {
      row.push_back(vector.is_text ? Node{std::string{vector.text(row_)}} : Node{vector.number(row_)});
    }
  }
  return row;
}

struct Engine::Handles {
  EngineOptions options;
  Zone zone;
  ScratchFolder spill;
  std::list<Function> functions;
  std::map<std::string, std::string> function_names;
  Owned<duckdb_database, duckdb_close> database;
  Owned<duckdb_connection, duckdb_disconnect> connection;

  static void call(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    const auto& function = *static_cast<const Function*>(duckdb_scalar_function_get_extra_info(info));
    const RowView::Vector in{duckdb_data_chunk_get_vector(input, 0), static_cast<bool>(function.of_text)};
    duckdb_vector_ensure_validity_writable(output);
    const RowView::Vector out{output, false};
    for (std::size_t row = 0, rows = duckdb_data_chunk_get_size(input); row < rows; ++row) {
      std::optional<double> result;
      if (in.has(row)) result = in.is_text ? function.of_text(in.text(row)) : function.of_number(in.number(row));
      static_cast<double*>(out.data)[row] = result.value_or(0);
      if (!result) duckdb_validity_set_row_invalid(out.validity, row);
    }
  }

  std::string define(const std::string& identity, Function function) {
    const auto [entry, is_new] = function_names.emplace(identity, "tidemark_" + std::to_string(function_names.size()));
    if (!is_new) return entry->second;
    const Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> scalar{duckdb_create_scalar_function()};
    const LogicalType input{duckdb_create_logical_type(function.of_text ? DUCKDB_TYPE_VARCHAR : DUCKDB_TYPE_DOUBLE)};
    const LogicalType output{duckdb_create_logical_type(DUCKDB_TYPE_DOUBLE)};
    duckdb_scalar_function_set_name(scalar.handle, entry->second.c_str());
    duckdb_scalar_function_add_parameter(scalar.handle, input.handle);
    duckdb_scalar_function_set_return_type(scalar.handle, output.handle);
    duckdb_scalar_function_set_extra_info(scalar.handle, &functions.emplace_back(std::move(function)), nullptr);
    duckdb_scalar_function_set_function(scalar.handle, call);
    if (duckdb_register_scalar_function(connection.handle, scalar.handle) == DuckDBError) {
      throw Error{{}, "DuckDB refused a function"};
    }
    return entry->second;
  }
};

Engine::Engine(const EngineOptions& options, const Zone& zone) : handles_{std::make_unique<Handles>()} {
  handles_->options = options;
  handles_->zone = zone;
  Owned<duckdb_config, duckdb_destroy_config> config;
  duckdb_create_config(&config.handle);
  const auto set = [&](const char* name, const std::string& value) {
    return duckdb_set_config(config.handle, name, value.c_str()) == DuckDBSuccess;
  };
  set("autoinstall_known_extensions", "false");
  set("autoload_known_extensions", "false");
  set("enable_external_file_cache", "false");  // It would keep a Parquet file's bytes in memory, for no second reading.
  set("temp_directory", handles_->spill.path());
  if (options.threads > 0) set("threads", std::to_string(options.threads));
  if (!options.memory_limit.empty() && !set("memory_limit", options.memory_limit)) {
    throw UsageError{
        {"--memory-limit"}, excerpt(options.memory_limit) + " is not a size", "write it like 500MB or 2GB"};
  }
  char* said = nullptr;
  if (duckdb_open_ext(nullptr, &handles_->database.handle, config.handle, &said) == DuckDBError) {
    const std::unique_ptr<char, void (*)(void*)> owned{said, duckdb_free};
    throw QueryError{said};
  }
  duckdb_connect(handles_->database.handle, &handles_->connection.handle);
  run("SET TimeZone = " + sql_text(zone.name()));
  if (options.progress) {
    run("SET enable_progress_bar = true");
    run("SET enable_progress_bar_print = false");
  }
}

Engine::~Engine() = default;

const Zone& Engine::zone() const { return handles_->zone; }

void Engine::each_row(const std::string& sql, const std::function<void(const RowView&)>& visit) {
  // A prepared statement is one statement, so no fragment of the user's can smuggle in a second.
  Owned<duckdb_prepared_statement, duckdb_destroy_prepare> statement;
  if (duckdb_prepare(handles_->connection.handle, sql.c_str(), &statement.handle) == DuckDBError) {
    throw QueryError{duckdb_prepare_error(statement.handle)};
  }
  Owned<duckdb_result, duckdb_destroy_result> result;
  {
    std::optional<ProgressWatch> watch;
    if (handles_->options.progress) watch.emplace(handles_->connection.handle, handles_->options.progress);
    if (duckdb_execute_prepared(statement.handle, &result.handle) == DuckDBError) {
      throw QueryError{duckdb_result_error(&result.handle)};
    }
  }
  while (visit) {
    const Owned<duckdb_data_chunk, duckdb_destroy_data_chunk> chunk{duckdb_fetch_chunk(result.handle)};
    if (chunk.handle == nullptr) return;
    std::vector<RowView::Vector> columns;
    for (idx_t i = 0; i < duckdb_column_count(&result.handle); ++i) {
      const duckdb_type type = duckdb_column_type(&result.handle, i);
      if (type != DUCKDB_TYPE_DOUBLE && type != DUCKDB_TYPE_VARCHAR)
        throw QueryError{"a result is neither DOUBLE nor VARCHAR"};
      columns.emplace_back(duckdb_data_chunk_get_vector(chunk.handle, i), type == DUCKDB_TYPE_VARCHAR);
    }
    for (std::size_t row = 0, rows = duckdb_data_chunk_get_size(chunk.handle); row < rows; ++row) visit({columns, row});
  }
}

Table Engine::query(const std::string& sql) {
  Table table;
  each_row(sql, [&](const RowView& row) { table.push_back(row.cells()); });
  return table;
}

std::optional<std::string> Engine::syntax_error(const std::string& sql) {
  Owned<duckdb_extracted_statements, duckdb_destroy_extracted> statements;
  const idx_t count = duckdb_extract_statements(handles_->connection.handle, sql.c_str(), &statements.handle);
  if (count == 1) return std::nullopt;
  const char* said = duckdb_extract_statements_error(statements.handle);
  return said != nullptr ? first_line(said) : "it holds more than one statement";
}

std::string Engine::text_function(const std::string& identity, TextFunction function) {
  return handles_->define("text " + identity, {std::move(function), {}});
}

std::string Engine::number_function(const std::string& identity, NumberFunction function) {
  return handles_->define("number " + identity, {{}, std::move(function)});
}

}  // namespace tidemark
