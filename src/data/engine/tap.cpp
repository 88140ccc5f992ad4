#include "data/engine/tap.hpp"

#include <algorithm>
#include <atomic>
#include <type_traits>
#include <vector>

#include "data/engine/handle.hpp"

namespace tidemark {
namespace {

template <class Cell>
Cell cell_at(void* data, idx_t row) {
  if constexpr (std::is_integral_v<Cell>) {
    return static_cast<const Cell*>(data)[row];
  } else {
    const duckdb_string_t& text = static_cast<const duckdb_string_t*>(data)[row];
    const auto& [length, letters] = text.value.inlined;
    return {length <= sizeof letters ? letters : text.value.pointer.ptr, length};
  }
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
    if (validity == nullptr || ((validity[row / 64] >> (row % 64)) & 1U) != 0)
      cells[count++] = cell_at<Cell>(data, row);
  }
  (*static_cast<const Tap<Cell>*>(duckdb_scalar_function_get_extra_info(info)))({cells.data(), count});
}

template <class Cell>
std::string define_tap(Engine& engine, duckdb_type type, Tap<Cell> tap) {
  static std::atomic<std::size_t> count;
  std::string name =
      (std::is_integral_v<Cell> ? "tidemark_integer_tap_" : "tidemark_text_tap_") + std::to_string(++count);
  const Owned<duckdb_scalar_function, duckdb_destroy_scalar_function> scalar{duckdb_create_scalar_function()};
  const LogicalType input{duckdb_create_logical_type(type)};
  const LogicalType output{duckdb_create_logical_type(DUCKDB_TYPE_BOOLEAN)};
  duckdb_scalar_function_set_name(scalar.handle, name.c_str());
  duckdb_scalar_function_add_parameter(scalar.handle, input.handle);
  duckdb_scalar_function_set_return_type(scalar.handle, output.handle);
  duckdb_scalar_function_set_volatile(scalar.handle);  // Or it would be called once for a constant.
  duckdb_scalar_function_set_extra_info(scalar.handle, new Tap<Cell>{std::move(tap)},
                                        [](void* owned) { delete static_cast<Tap<Cell>*>(owned); });
  duckdb_scalar_function_set_function(scalar.handle, pass_batch<Cell>);
  if (duckdb_register_scalar_function(engine.connection(), scalar.handle) == DuckDBError)
    throw Error{{}, "DuckDB refused a function"};
  return name;
}

}  // namespace

std::string tap_integers(Engine& engine, Tap<std::int64_t> tap) {
  return define_tap(engine, DUCKDB_TYPE_BIGINT, std::move(tap));
}

std::string tap_texts(Engine& engine, Tap<std::string_view> tap) {
  return define_tap(engine, DUCKDB_TYPE_VARCHAR, std::move(tap));
}

}  // namespace tidemark
