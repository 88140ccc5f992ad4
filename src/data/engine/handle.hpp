#pragma once

#include <duckdb.h>

#include <cstdint>
#include <string_view>

namespace tidemark {

/// Owns one of DuckDB's handles, all of which are released through a pointer to them.
template <class Handle, auto Destroy>
struct Owned {
  Handle handle{};
  Owned() = default;
  explicit Owned(Handle taken) : handle{taken} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(&handle); }
};
using LogicalType = Owned<duckdb_logical_type, duckdb_destroy_logical_type>;
using Chunk = Owned<duckdb_data_chunk, duckdb_destroy_data_chunk>;

// These two read DuckDB's vectors in place, since a call into the library for each cell costs more than the cell.

[[nodiscard]] inline bool is_there(const std::uint64_t* validity, idx_t row) {
  return validity == nullptr || ((validity[row / 64] >> (row % 64)) & 1U) != 0;
}

[[nodiscard]] inline std::string_view text_at(const void* data, idx_t row) {
  const duckdb_string_t& text = static_cast<const duckdb_string_t*>(data)[row];
  const auto& [length, letters] = text.value.inlined;
  return {length <= sizeof letters ? letters : text.value.pointer.ptr, length};
}

}  // namespace tidemark
