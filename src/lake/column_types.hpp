#pragma once

#include <string>

#include "core/node.hpp"
#include "lake/snapshot.hpp"

namespace tidemark {

/// DuckDB's name for a type in the JSON of a table's schema. Throws Error for one that it cannot hold.
[[nodiscard]] std::string duckdb_type(const Node& type, LakeFormat format, const std::string& table);

}  // namespace tidemark
