#pragma once

#include <string>

#include "base/node.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// How a table's files know its fields.
enum class SchemaStyle { iceberg, delta, delta_by_physical_name, delta_by_id };

/// Reads a field in the JSON  of a table's schema. Throws Error for a type that DuckDB cannot hold.
[[nodiscard]] LakeColumn lake_column(const Node& field, SchemaStyle style, const std::string& table);

/// DuckDB takes names that differ only in case for one, so each of those gets a number, as in v#1.
void number_twins(std::vector<LakeColumn>& columns);

}  // namespace tidemark
