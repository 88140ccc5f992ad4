#pragma once

#include <duckdb.h>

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

}  // namespace tidemark
