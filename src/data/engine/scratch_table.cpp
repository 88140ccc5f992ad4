#include "data/engine/scratch_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "base/json.hpp"
#include "data/engine/handle.hpp"

namespace tidemark {
namespace {

std::string no_rows(const std::vector<CellStorage>& columns) {
  Names cells;
  for (const CellStorage storage : columns)
    cells.push_back(fmt::format("CAST(NULL AS {}) AS c{}", type_name(storage), cells.size()));
  return "SELECT " + join(cells, ", ") + " LIMIT 0";
}

std::string new_table_name() {
  static std::atomic<std::size_t> count;
  return fmt::format("tidemark_scratch_{}", ++count);
}

}  // namespace

const char* type_name(CellStorage storage) {
  return std::array{"BIGINT", "DOUBLE", "VARCHAR"}.at(static_cast<std::size_t>(storage));
}

ScratchTable::ScratchTable(Engine& engine, const std::string& select, ValueRow parameters)
    : engine_{engine}, name_{new_table_name()} {
  engine.run(fmt::format("CREATE TABLE {} AS {}", name_, select), parameters);
}

ScratchTable::~ScratchTable() { duckdb_query(engine_.connection(), ("DROP TABLE " + name_).c_str(), nullptr); }

/// Writes straight into DuckDB's vectors, which is several times faster than appending value by value.
class TableWriter::Batch {
 public:
  Batch(Engine& engine, const std::string& table, const std::vector<CellStorage>& columns) : columns_{columns} {
    check(duckdb_appender_create(engine.connection(), nullptr, table.c_str(), &appender_.handle));
    std::vector<duckdb_logical_type> types;
    for (idx_t i = 0; i < columns.size(); ++i) types.push_back(duckdb_appender_column_type(appender_.handle, i));
    chunk_.handle = duckdb_create_data_chunk(types.data(), types.size());
    for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
    reset();
  }

  void add(ValueRow row) {
    for (std::size_t i = 0; i < row.size(); ++i) put(i, row[i]);
    if (++rows_ == capacity_) append();
  }
  void flush() {
    append();
    check(duckdb_appender_flush(appender_.handle));
  }

 private:
  void put(std::size_t column, const Value& value) {
    const auto& [vector, data] = vectors_[column];
    if (is_null(value)) {
      duckdb_vector_ensure_validity_writable(vector);
      duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), rows_);
    } else if (columns_[column] == CellStorage::integer) {
      static_cast<std::int64_t*>(data)[rows_] = std::get<std::int64_t>(value);
    } else if (columns_[column] == CellStorage::real) {
      static_cast<double*>(data)[rows_] = number_of(value).value();
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      const bool ascii = std::ranges::all_of(*text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
      if (!ascii && !is_utf8(*text))
        throw Error{
            {}, fmt::format("column {} holds bytes that are not UTF-8 text", column + 1), "convert it in the query"};
      duckdb_vector_assign_string_element_len(vector, rows_, text->empty() ? "" : text->data(), text->size());
    } else {
      duckdb_vector_assign_string_element(vector, rows_, text_of(value).c_str());
    }
  }

  void append() {
    duckdb_data_chunk_set_size(chunk_.handle, rows_);
    check(duckdb_append_data_chunk(appender_.handle, chunk_.handle));
    reset();
  }
  void reset() {
    duckdb_data_chunk_reset(chunk_.handle);
    rows_ = 0;
    vectors_.clear();
    for (idx_t i = 0; i < columns_.size(); ++i) {
      duckdb_vector vector = duckdb_data_chunk_get_vector(chunk_.handle, i);
      vectors_.emplace_back(vector, duckdb_vector_get_data(vector));
    }
  }
  void check(duckdb_state state) const {
    if (state == DuckDBError) throw QueryError{duckdb_appender_error(appender_.handle)};
  }

  std::vector<CellStorage> columns_;
  Owned<duckdb_appender, duckdb_appender_destroy> appender_;
  Chunk chunk_;
  std::vector<std::pair<duckdb_vector, void*>> vectors_;
  std::size_t rows_ = 0;
  std::size_t capacity_ = duckdb_vector_size();
};

TableWriter::TableWriter(Engine& engine, std::vector<CellStorage> columns, LongIntegers long_integers)
    : engine_{engine},
      columns_{std::move(columns)},
      seen_(columns_.size()),
      long_integers_{long_integers},
      table_{engine, no_rows(columns_)} {}

TableWriter::~TableWriter() = default;

void TableWriter::add(ValueRow row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (is_null(row[i])) continue;
    const auto* whole = std::get_if<std::int64_t>(&row[i]);
    seen_[i].long_integer |= whole != nullptr && std::abs(static_cast<double>(*whole)) >= k_exact_limit;
    seen_[i].text |= std::holds_alternative<std::string_view>(row[i]);
    CellStorage needed = std::max(columns_[i], static_cast<CellStorage>(row[i].index() - 1));
    if (needed == CellStorage::real && seen_[i].long_integer && long_integers_ == LongIntegers::as_text)
      needed = CellStorage::text;
    if (needed != columns_[i]) widen(i, needed);
  }
  if (!batch_) batch_ = std::make_unique<Batch>(engine_, table_.name(), columns_);
  batch_->add(row);
  ++size_;
}

const std::string& TableWriter::flush() {
  if (batch_) batch_->flush();
  batch_.reset();
  return table_.name();
}

void TableWriter::widen(std::size_t column, CellStorage storage) {
  const std::string as_text = fmt::format(R"( USING regexp_replace(CAST(c{} AS VARCHAR), '\.0$', ''))", column);
  engine_.run(fmt::format("ALTER TABLE {} ALTER c{} TYPE {}{}", flush(), column, type_name(storage),
                          storage == CellStorage::text ? as_text : ""));
  columns_[column] = storage;
}

}  // namespace tidemark
