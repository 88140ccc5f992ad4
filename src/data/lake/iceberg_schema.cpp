#include "data/lake/iceberg_schema.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "data/lake/column_types.hpp"

namespace tidemark {
namespace {

/// `mapping` is the table's list of the names that fields have in imported files.
void add_mapped_names(std::vector<LakeColumn>& columns, const Node& mapping) {
  for (LakeColumn& column : columns) {
    for (const Node& mapped : mapping.list()) {
      const bool is_its_own = column.field_id ? mapped["field-id"] == *column.field_id
                                              : std::ranges::count(mapped["names"].list(), Node{column.name}) > 0;
      if (!is_its_own) continue;
      for (const Node& name : mapped["names"].list()) column.names_without_id.push_back(name.text());
      add_mapped_names(column.parts, mapped["fields"]);
    }
  }
}

const Node& find_schema(const Node& metadata, const Node& id) {
  for (const Node& schema : metadata["schemas"].list()) {
    if (schema["schema-id"] == (id.is_null() ? metadata["current-schema-id"] : id)) return schema;
  }
  if (!metadata["schema"].is_map()) throw Error{{}, "its schema is missing"};
  return metadata["schema"];
}

}  // namespace

std::vector<LakeColumn> iceberg_columns(const Node& metadata, const Node& schema_id, const std::string& table) {
  const Node& schema = find_schema(metadata, schema_id);
  std::vector<LakeColumn> columns;
  for (const Node& field : schema["fields"].list()) columns.push_back(lake_column(field, LakeFormat::iceberg, table));
  number_twins(columns);
  const Node& mapping = metadata["properties"]["schema.name-mapping.default"];
  if (mapping.is_text()) add_mapped_names(columns, parse_json(mapping.text()));
  return columns;
}

}  // namespace tidemark
