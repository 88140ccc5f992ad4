#include "data/engine/tap.hpp"

#include <algorithm>
#include <atomic>
#include <type_traits>
#include <vector>

#include "base/quick_hash.hpp"
#include "data/engine/handle.hpp"

namespace tidemark {
namespace {

std::atomic<std::size_t> taps_defined;

template <class Cell>
Cell cell_at(void* data, idx_t row) {
  if constexpr (std::is_integral_v<Cell>) {
    return static_cast<const Cell*>(data)[row];
  } else {
    return text_at(data, row);
  }
}

template <class Callback>
const Callback& callback_of(duckdb_function_info info) {
  return *static_cast<const Callback*>(duckdb_scalar_function_get_extra_info(info));
}

template <class Cell>
void pass_batch(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const idx_t rows = duckdb_data_chunk_get_size(input);
  duckdb_vector argument = duckdb_data_chunk_get_vector(input, 0);
  void* data = duckdb_vector_get_data(argument);
  const std::uint64_t* validity = duckdb_vector_get_validity(argument);
  std::fill_n(static_cast<bool*>(duckdb_vector_get_data(output)), rows, true);
  if (validity != nullptr) {
    duckdb_vector_ensure_validity_writable(output);
    std::copy_n(validity, (rows + 63) / 64, duckdb_vector_get_validity(output));
  }
  std::vector<Cell> cells(rows);
  std::size_t count = 0;
  for (idx_t row = 0; row < rows; ++row) {
    if (is_there(validity, row)) cells[count++] = cell_at<Cell>(data, row);
  }
  callback_of<Tap<Cell>>(info)({cells.data(), count});
}

std::span<const std::int64_t> first_argument(duckdb_data_chunk input) {
  return {static_cast<const std::int64_t*>(duckdb_vector_get_data(duckdb_data_chunk_get_vector(input, 0))),
          duckdb_data_chunk_get_size(input)};
}

void sieve_batch(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const std::span numbers = first_argument(input);
  callback_of<Sieve>(info)(numbers, {static_cast<bool*>(duckdb_vector_get_data(output)), numbers.size()});
}

/// The arguments from `first` on are texts.
template <class Visit>
void each_row_of_texts(duckdb_data_chunk input, idx_t first, const Visit& visit) {
  std::vector<std::pair<void*, const std::uint64_t*>> columns;
  for (idx_t place = first; place < duckdb_data_chunk_get_column_count(input); ++place) {
    duckdb_vector column = duckdb_data_chunk_get_vector(input, place);
    columns.emplace_back(duckdb_vector_get_data(column), duckdb_vector_get_validity(column));
  }
  std::vector<std::optional<std::string_view>> cells;
  for (idx_t row = 0, rows = duckdb_data_chunk_get_size(input); row < rows; ++row) {
    cells.clear();
    for (const auto& [data, validity] : columns)
      cells.push_back(is_there(validity, row) ? std::optional{text_at(data, row)} : std::nullopt);
    visit(row, cells);
  }
}

void pass_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const std::span numbers = first_argument(input);
  std::fill_n(static_cast<bool*>(duckdb_vector_get_data(output)), numbers.size(), true);
  each_row_of_texts(input, 1,
                    [&, &tap = callback_of<RowTap>(info)](idx_t row, TappedCells cells) { tap(numbers[row], cells); });
}

void format_batch(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  std::string line;
  each_row_of_texts(input, 0, [&, &format = callback_of<RowFormatter>(info)](idx_t row, TappedCells cells) {
    line.clear();
    format(cells, line);
    duckdb_vector_assign_string_element_len(output, row, line.data(), line.size());
  });
}

void mix_into(std::span<std::uint64_t> digests, duckdb_vector column) {
  const bool is_text =
      duckdb_get_type_id(LogicalType{duckdb_vector_get_column_type(column)}.handle) == DUCKDB_TYPE_VARCHAR;
  const auto* data = static_cast<const char*>(duckdb_vector_get_data(column));
  const std::uint64_t* validity = duckdb_vector_get_validity(column);
  constexpr std::size_t k_width = sizeof(std::uint64_t);
  for (idx_t row = 0; row < digests.size(); ++row) {
    std::uint64_t& digest = digests[row];
    digest = is_there(validity, row)
                 ? quick_hash(is_text ? text_at(data, row) : std::string_view{data + row * k_width, k_width}, digest)
                 : quick_hash("", ~digest);
  }
}

void sieve_digests(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const std::span numbers = first_argument(input);
  std::vector<std::uint64_t> digests(numbers.size());
  for (idx_t place = 1; place < duckdb_data_chunk_get_column_count(input); ++place)
    mix_into(digests, duckdb_data_chunk_get_vector(input, place));
  callback_of<RowSieve>(info)(numbers, digests, {static_cast<bool*>(duckdb_vector_get_data(output)), numbers.size()});
}

template <class Callback>
std::string define_tap(Engine& engine, const std::vector<duckdb_type>& parameters, duckdb_scalar_function_t batch,
                       Callback callback, duckdb_type result = DUCKDB_TYPE_BOOLEAN) {
  std::string name = "tidemark_tap_" + std::to_string(++taps_defined);
  const Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> scalar{duckdb_create_scalar_function()};
  const LogicalType output{duckdb_create_logical_type(result)};
  duckdb_scalar_function_set_name(scalar.handle, name.c_str());
  for (const duckdb_type type : parameters)
    duckdb_scalar_function_add_parameter(scalar.handle, LogicalType{duckdb_create_logical_type(type)}.handle);
  // Or a row with an empty cell would not be shown.
  if (parameters.size() > 1 || result != DUCKDB_TYPE_BOOLEAN)
    duckdb_scalar_function_set_special_handling(scalar.handle);
  duckdb_scalar_function_set_return_type(scalar.handle, output.handle);
  duckdb_scalar_function_set_volatile(scalar.handle);  // Or it would be called once for a constant.
  duckdb_scalar_function_set_extra_info(scalar.handle, new Callback{std::move(callback)},
                                        [](void* owned) { delete static_cast<Callback*>(owned); });
  duckdb_scalar_function_set_function(scalar.handle, batch);
  if (duckdb_register_scalar_function(engine.connection(), scalar.handle) == DuckDBError)
    throw Error{{}, "DuckDB refused a function"};
  return name;
}

}  // namespace

std::string tap_integers(Engine& engine, Tap<std::int64_t> tap) {
  return define_tap(engine, {DUCKDB_TYPE_BIGINT}, pass_batch<std::int64_t>, std::move(tap));
}

std::string tap_texts(Engine& engine, Tap<std::string_view> tap) {
  return define_tap(engine, {DUCKDB_TYPE_VARCHAR}, pass_batch<std::string_view>, std::move(tap));
}

std::string sieve_integers(Engine& engine, Sieve sieve) {
  return define_tap(engine, {DUCKDB_TYPE_BIGINT}, sieve_batch, std::move(sieve));
}

std::string sieve_rows(Engine& engine, std::size_t cells, RowSieve sieve) {
  std::vector<duckdb_type> parameters{DUCKDB_TYPE_UBIGINT};
  parameters.resize(1 + cells, DUCKDB_TYPE_ANY);
  return define_tap(engine, parameters, sieve_digests, std::move(sieve));
}

std::string format_rows(Engine& engine, const Names& cells, RowFormatter formatter) {
  const std::vector parameters(cells.size(), DUCKDB_TYPE_VARCHAR);
  return define_tap(engine, parameters, format_batch, std::move(formatter), DUCKDB_TYPE_VARCHAR) + "(" +
         join(cells, ", ") + ")";
}

std::string tap_rows(Engine& engine, std::size_t cells, RowTap tap) {
  std::vector<duckdb_type> parameters{DUCKDB_TYPE_BIGINT};
  parameters.resize(1 + cells, DUCKDB_TYPE_VARCHAR);
  return define_tap(engine, parameters, pass_rows, std::move(tap));
}

}  // namespace tidemark
