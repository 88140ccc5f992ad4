#pragma once

#include "base/node.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// The columns of the schema with this id in a table's metadata, or of the current one if the id is null. Throws Error.
[[nodiscard]] std::vector<LakeColumn> iceberg_columns(const Node& metadata, const Node& schema_id,
                                                      const std::string& table);

/// The column that has the field, with no other fields in it. Throws Error.
[[nodiscard]] LakeColumn iceberg_field(const Node& metadata, const Node& field_id, const std::string& table);

}  // namespace tidemark
