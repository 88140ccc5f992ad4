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

/// Cuts the field down to the one that has the id, if that is in it.
bool narrow_to_field(Node& field, const Node& id) {
  if (field["id"] == id) return true;
  for (Node part : field["type"]["fields"].list()) {
    if (!narrow_to_field(part, id)) continue;
    field.entry("type").entry("fields") = Node::List{part};
    return true;
  }
  return false;
}

void add_name_mapping(std::vector<LakeColumn>& columns, const Node& metadata) {
  const Node& mapping = metadata["properties"]["schema.name-mapping.default"];
  if (mapping.is_text()) add_mapped_names(columns, parse_json(mapping.text()));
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
  for (const Node& field : schema["fields"].list()) columns.push_back(lake_column(field, SchemaStyle::iceberg, table));
  number_twins(columns);
  add_name_mapping(columns, metadata);
  return columns;
}

LakeColumn iceberg_field(const Node& metadata, const Node& field_id, const std::string& table) {
  // The newest has the widest type, and an older one a column that was dropped.
  Node::List schemas{find_schema(metadata, {})};
  schemas.insert(schemas.end(), metadata["schemas"].list().rbegin(), metadata["schemas"].list().rend());
  for (const Node& schema : schemas) {
    for (Node field : schema["fields"].list()) {
      if (!narrow_to_field(field, field_id)) continue;
      std::vector columns{lake_column(field, SchemaStyle::iceberg, table)};
      add_name_mapping(columns, metadata);
      return columns[0];
    }
  }
  throw Error{{}, "a delete file names a column that the table has never had"};
}

}  // namespace tidemark
