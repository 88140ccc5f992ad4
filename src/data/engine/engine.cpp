#include "data/engine/engine.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include <cmath>
#include "base/address.hpp"
#include "base/files.hpp"
#include "data/database/database.hpp"
#include "data/database/sql.hpp"
#include "data/engine/handle.hpp"
#include "data/engine/object_reader.hpp"

namespace tidemark {
namespace {

std::string first_line(std::string_view said) {
  if (const std::size_t label = said.find(" Error: "); label < 24) said.remove_prefix(label + 8);
  return std::string{said.substr(0, said.find('\n'))};
}

/// For as long as it lives, reports a query's progress once that has proved slow, and stops it when its time is up.
class QueryWatch {
 public:
  QueryWatch(duckdb_connection connection, const EngineOptions& options)
      : thread_{[this, connection, &options, start = clock_now()](const std::stop_token& stop) {
          std::unique_lock lock{mutex_};
          bool shown = false;
          while (!wake_.wait_for(lock, stop, Millis{100}, [&] { return stop.stop_requested(); })) {
            if (options.timeout && clock_now() - start > *options.timeout) duckdb_interrupt(connection);
            shown = options.progress && clock_now() - start > Millis{700};
            if (shown) options.progress(std::clamp(duckdb_query_progress(connection).percentage / 100, 0.0, 0.99));
          }
          if (shown) options.progress(1);
        }} {}

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::jthread thread_;
};

void bind_value(duckdb_prepared_statement statement, idx_t position, const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    duckdb_bind_int64(statement, position, *whole);
  } else if (const auto* real = std::get_if<double>(&value)) {
    duckdb_bind_double(statement, position, *real);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    duckdb_bind_varchar_length(statement, position, text->data(), text->size());
  } else {
    duckdb_bind_null(statement, position);
  }
}

struct Function {
  Engine::TextFunction of_text;
  Engine::NumberFunction of_number;
};

}  // namespace

QueryError::QueryError(const std::string& said) : Error{{}, first_line(said)}, detail{said} {
  const bool is_before_any_row = is_one_of(said.substr(0, said.find(' ')), {"Parser", "Binder", "Catalog", "IO"});
  if (!is_before_any_row) without_cells = "a value cannot be converted or computed";
}

struct RowView::Vector {
  Vector(duckdb_vector vector, duckdb_type held)
      : data{duckdb_vector_get_data(vector)}, validity{duckdb_vector_get_validity(vector)}, type{held} {}
  [[nodiscard]] bool has(std::size_t row) const { return is_there(validity, row); }
  [[nodiscard]] double number(std::size_t row) const { return static_cast<const double*>(data)[row]; }
  [[nodiscard]] std::string_view text(std::size_t row) const { return text_at(data, row); }
  void* data;
  std::uint64_t* validity;
  duckdb_type type;
};

std::size_t RowView::size() const { return columns_.size(); }

Value RowView::value(std::size_t column) const {
  const Vector& vector = columns_[column];
  if (!vector.has(row_)) return {};
  if (vector.type == DUCKDB_TYPE_BIGINT) return static_cast<const std::int64_t*>(vector.data)[row_];
  return vector.type == DUCKDB_TYPE_DOUBLE ? Value{vector.number(row_)} : Value{vector.text(row_)};
}

std::optional<double> RowView::number(std::size_t column) const {
  return columns_[column].type == DUCKDB_TYPE_VARCHAR ? std::nullopt : number_of(value(column));
}

std::optional<std::string_view> RowView::text(std::size_t column) const {
  const Vector& vector = columns_[column];
  return vector.has(row_) && vector.type == DUCKDB_TYPE_VARCHAR ? std::optional{vector.text(row_)} : std::nullopt;
}

Row RowView::cells() const {
  Row row(columns_.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (const auto words = text(i)) row[i] = std::string{*words};
    if (const auto amount = number(i)) row[i] = *amount;
  }
  return row;
}

struct ResultColumns::Batch {
  explicit Batch(duckdb_data_chunk taken) : chunk{taken} {}
  void each_row(const Engine::Visitor& visit) const {
    for (std::size_t row = 0; row < rows; ++row) visit({columns, row});
  }
  Chunk chunk;
  std::vector<RowView::Vector> columns;
  std::size_t rows = 0;
};

std::vector<std::optional<std::string_view>> ResultColumns::texts(std::size_t column) const {
  std::vector<std::optional<std::string_view>> cells;
  cells.reserve(batches_.size() * duckdb_vector_size());
  for (const auto& batch : batches_) {
    for (std::size_t row = 0; row < batch->rows; ++row) cells.push_back(RowView{batch->columns, row}.text(column));
  }
  return cells;
}

std::vector<std::int64_t> ResultColumns::integers(std::size_t column) const {
  std::vector<std::int64_t> cells;
  for (const auto& batch : batches_)
    batch->each_row([&](const RowView& row) { cells.push_back(std::get<std::int64_t>(row.value(column))); });
  return cells;
}

struct Engine::Handles {
  EngineOptions options;
  Zone zone;
  ScratchFolder spill;
  std::vector<std::weak_ptr<const std::vector<FileVersion>>> files_in_use;
  std::list<Function> functions;
  std::map<std::string, std::string> function_names;
  std::list<std::atomic<std::size_t>> counters;
  std::optional<ObjectReader> objects;
  Owned<duckdb_database, duckdb_close> database;
  Owned<duckdb_connection, duckdb_disconnect> connection;

  static void call(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    const auto& function = *static_cast<const Function*>(duckdb_scalar_function_get_extra_info(info));
    const RowView::Vector in{duckdb_data_chunk_get_vector(input, 0),
                             function.of_text ? DUCKDB_TYPE_VARCHAR : DUCKDB_TYPE_DOUBLE};
    duckdb_vector_ensure_validity_writable(output);
    const RowView::Vector out{output, DUCKDB_TYPE_DOUBLE};
    for (std::size_t row = 0, rows = duckdb_data_chunk_get_size(input); row < rows; ++row) {
      std::optional<double> result;
      if (in.has(row)) result = function.of_text ? function.of_text(in.text(row)) : function.of_number(in.number(row));
      static_cast<double*>(out.data)[row] = result.value_or(0);
      if (!result) duckdb_validity_set_row_invalid(out.validity, row);
    }
  }

  void require_current_files() const {
    for (const auto& in_use : files_in_use) {
      if (const auto files = in_use.lock()) std::ranges::for_each(*files, &FileVersion::require_current);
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

std::size_t EngineOptions::workers() const {
  constexpr std::size_t k_most = 4;
  return memory_limit.empty() && threads == 0 ? std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, k_most)
                                              : 1;
}

EngineOptions EngineOptions::shared_among(std::size_t engines) const {
  EngineOptions share = *this;
  if (engines > 1) share.threads = std::max<std::size_t>(1, std::thread::hardware_concurrency() / engines);
  return share;
}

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
  run("SET streaming_buffer_size = '32MB'");  // With the default, the other threads wait for the reader.
  if (options.progress) {
    run("SET enable_progress_bar = true");
    run("SET enable_progress_bar_print = false");
  }
}

Engine::~Engine() = default;

const Zone& Engine::zone() const { return handles_->zone; }

const EngineOptions& Engine::options() const { return handles_->options; }

double Engine::memory_limit() {
  const Names words = split(query("SELECT current_setting('memory_limit')")[0][0].text(), ' ');  // Such as 1.8 GiB.
  const auto unit = static_cast<int>(std::string_view{"KMGTP"}.find(words.back().front()) + 1);
  return std::ldexp(parse_number(words.front()).value_or(0), 10 * unit);
}

_duckdb_connection* Engine::connection() const { return handles_->connection.handle; }

ObjectStorage& Engine::objects() {
  if (!handles_->objects) handles_->objects.emplace(connection(), options().timeout);
  return handles_->objects->storage();
}

Storage& Engine::storage_of(const std::string& path) { return is_object_url(path) ? objects() : local_storage(); }

std::shared_ptr<const void> Engine::require_current(std::vector<FileVersion> files) {
  auto kept = std::make_shared<const std::vector<FileVersion>>(std::move(files));
  std::erase_if(handles_->files_in_use, [](const auto& in_use) { return in_use.expired(); });
  handles_->files_in_use.push_back(kept);
  return kept;
}

void Engine::execute(const std::string& sql, const BatchVisitor& visit, bool streaming, ValueRow parameters) {
  try {
    execute_unguarded(sql, visit, streaming, parameters);
  } catch (const QueryError&) {
    if (handles_->objects) handles_->objects->rethrow_failure();
    handles_->require_current_files();  // A file that is being written looks damaged.
    throw;
  }
  handles_->require_current_files();
}

void Engine::execute_unguarded(const std::string& sql, const BatchVisitor& visit, bool streaming, ValueRow parameters) {
  // A prepared statement is one statement, so no fragment of the user's can smuggle in a second. But one that reads
  // files is planned twice, which on a small file takes longer than running it.
  const bool is_prepared = streaming || !parameters.empty() || syntax_error(sql);
  Owned<duckdb_prepared_statement, duckdb_destroy_prepare> statement;
  if (is_prepared && duckdb_prepare(connection(), sql.c_str(), &statement.handle) == DuckDBError) {
    throw QueryError{duckdb_prepare_error(statement.handle)};
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) bind_value(statement.handle, i + 1, parameters[i]);
  Owned<duckdb_result, duckdb_destroy_result> result;
  const auto fail = [&] {
    if (duckdb_result_error_type(&result.handle) == DUCKDB_ERROR_INTERRUPT)
      throw timed_out({}, options().timeout.value_or(Millis{}));
    throw QueryError{duckdb_result_error(&result.handle)};
  };
  std::optional<QueryWatch> watch;
  if (options().progress || options().timeout) watch.emplace(handles_->connection.handle, options());
  const auto start = streaming ? duckdb_execute_prepared_streaming : duckdb_execute_prepared;
  const duckdb_state state =
      is_prepared ? start(statement.handle, &result.handle) : duckdb_query(connection(), sql.c_str(), &result.handle);
  if (state == DuckDBError) fail();
  if (!streaming) watch.reset();  // A streamed query goes on computing as it is read.
  while (visit) {
    auto batch = std::make_shared<ResultColumns::Batch>(duckdb_fetch_chunk(result.handle));
    const Chunk& chunk = batch->chunk;
    if (duckdb_result_error(&result.handle) != nullptr) fail();
    if (chunk.handle == nullptr) return;
    batch->rows = duckdb_data_chunk_get_size(chunk.handle);
    for (idx_t i = 0; i < duckdb_column_count(&result.handle); ++i) {
      const duckdb_type type = duckdb_column_type(&result.handle, i);
      if (type != DUCKDB_TYPE_DOUBLE && type != DUCKDB_TYPE_BIGINT && type != DUCKDB_TYPE_VARCHAR)
        throw QueryError{"a result is not DOUBLE, BIGINT or VARCHAR"};
      batch->columns.emplace_back(duckdb_data_chunk_get_vector(chunk.handle, i), type);
    }
    visit(std::move(batch));
  }
}

void Engine::each_row(const std::string& sql, const Visitor& visit) {
  execute(
      sql, [&](const auto& batch) { batch->each_row(visit); }, false);
}

void Engine::stream(const std::string& sql, const Visitor& visit) {
  execute(
      sql, [&](const auto& batch) { batch->each_row(visit); }, true);
}

ResultColumns Engine::columns(const std::string& sql) {
  std::vector<std::shared_ptr<const ResultColumns::Batch>> batches;
  execute(
      sql, [&](auto batch) { batches.push_back(std::move(batch)); }, false);
  return ResultColumns{std::move(batches)};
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

OneMoment::~OneMoment() { duckdb_query(engine_.connection(), "ROLLBACK", nullptr); }

void check_sql(Engine& engine, const std::string& name, const std::string& sql, const Location& where) {
  if (const auto problem = engine.syntax_error("SELECT " + sql_fragment(sql))) {
    throw UsageError{where, name + " " + excerpt(sql) + " is not valid SQL: " + *problem,
                     "text goes in 'single quotes', and a column with spaces in \"double quotes\""};
  }
}

RowCounter Engine::row_counter() {
  const std::string name = "tidemark_count_" + std::to_string(handles_->counters.size());
  const Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> scalar{duckdb_create_scalar_function()};
  const LogicalType output{duckdb_create_logical_type(DUCKDB_TYPE_BOOLEAN)};
  duckdb_scalar_function_set_name(scalar.handle, name.c_str());
  duckdb_scalar_function_set_return_type(scalar.handle, output.handle);
  duckdb_scalar_function_set_volatile(scalar.handle);
  duckdb_scalar_function_set_extra_info(scalar.handle, &handles_->counters.emplace_back(0), nullptr);
  duckdb_scalar_function_set_function(
      scalar.handle, [](duckdb_function_info info, duckdb_data_chunk input, duckdb_vector result) {
        const idx_t rows = duckdb_data_chunk_get_size(input);
        *static_cast<std::atomic<std::size_t>*>(duckdb_scalar_function_get_extra_info(info)) += rows;
        std::fill_n(static_cast<bool*>(duckdb_vector_get_data(result)), rows, true);
      });
  if (duckdb_register_scalar_function(connection(), scalar.handle) == DuckDBError)
    throw Error{{}, "DuckDB refused a function"};
  return {name, handles_->counters.back()};
}

std::string Engine::text_function(const std::string& identity, TextFunction function) {
  return handles_->define("text " + identity, {std::move(function), {}});
}

std::string Engine::number_function(const std::string& identity, NumberFunction function) {
  return handles_->define("number " + identity, {{}, std::move(function)});
}

}  // namespace tidemark
