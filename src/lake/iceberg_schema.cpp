#include "lake/iceberg_schema.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "lake/column_types.hpp"

namespace tidemark {
namespace {

/// Each field's id, with its name from the column's id down.
using NestedFields = std::map<double, std::string>;

void collect_nested(const Node& type, const std::string& path, NestedFields& found) {
  for (const Node& field : type["fields"].list()) {
    const std::string own = path + "." + field["name"].text();
    found[field["id"].number()] = own;
    collect_nested(field["type"], own, found);
  }
  for (const char* part : {"element", "key", "value"}) {
    if (type[part].is_map()) collect_nested(type[part], path + "." + part, found);
  }
}

NestedFields nested_fields(const Node& schema) {
  NestedFields found;
  for (const Node& column : schema["fields"].list())
    collect_nested(column["type"], exact_number(column["id"].number()), found);
  return found;
}

/// DuckDB follows ids only for whole columns. Within one it goes by names, and would take a renamed field for empty.
void refuse_renamed_nested_fields(const Node& metadata, const Node& schema, const std::string& table) {
  const NestedFields now = nested_fields(schema);
  std::map<std::string, double> ids;
  for (const auto& [id, path] : now) ids[lower(path)] = id;
  for (const Node& other : metadata["schemas"].list()) {
    if (other["schema-id"].number_or(0) > schema["schema-id"].number_or(0)) continue;
    for (const auto& [id, path] : nested_fields(other)) {
      const auto same_id = now.find(id);
      const auto same_name = ids.find(lower(path));
      if ((same_id != now.end() && lower(same_id->second) != lower(path)) ||
          (same_name != ids.end() && same_name->second != id))
        throw unreadable_feature(
            table, "a nested field that was renamed or replaced, " + excerpt(path.substr(path.find('.') + 1)));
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

bool partitions_by(const Node& metadata, const Node& id) {
  return std::ranges::any_of(metadata["partition-specs"].list(), [&](const Node& spec) {
    return std::ranges::any_of(spec["fields"].list(), [&](const Node& field) {
      return field["source-id"] == id && field["transform"] == "identity";
    });
  });
}

}  // namespace

std::vector<LakeColumn> iceberg_columns(const Node& metadata, const Node& schema_id, const std::string& table) {
  const Node& schema = find_schema(metadata, schema_id);
  refuse_renamed_nested_fields(metadata, schema, table);
  const Node& written_mapping = metadata["properties"]["schema.name-mapping.default"];
  const Node mapping = written_mapping.is_text() ? parse_json(written_mapping.text()) : Node{};
  std::vector<LakeColumn> columns;
  for (const Node& field : schema["fields"].list()) {
    if (!field["initial-default"].is_null())
      throw unreadable_feature(table, "a default value for old rows (initial-default)");
    LakeColumn& column = columns.emplace_back(
        LakeColumn{.name = field["name"].text(),
                   .type = duckdb_type(field["type"], LakeFormat::iceberg, table),
                   .field_id = static_cast<std::int64_t>(std::clamp(field["id"].number(), 0.0, k_exact_limit)),
                   .partitions_table = partitions_by(metadata, field["id"])});
    for (const Node& mapped : mapping.list()) {
      if (mapped["field-id"] != field["id"]) continue;
      for (const Node& name : mapped["names"].list()) column.names_without_id.push_back(name.text());
    }
  }
  return columns;
}

}  // namespace tidemark
