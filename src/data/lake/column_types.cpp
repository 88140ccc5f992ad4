#include "data/lake/column_types.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/setting.hpp"
#include "data/database/sql.hpp"

namespace tidemark {
namespace {

constexpr const char* k_instant_type = "TIMESTAMP WITH TIME ZONE";

using TypeName = std::pair<std::string_view, const char*>;
constexpr std::array k_type_names{TypeName{"string", "VARCHAR"},
                                  TypeName{"long", "BIGINT"},
                                  TypeName{"integer", "INTEGER"},
                                  TypeName{"int", "INTEGER"},
                                  TypeName{"short", "SMALLINT"},
                                  TypeName{"byte", "TINYINT"},
                                  TypeName{"float", "FLOAT"},
                                  TypeName{"double", "DOUBLE"},
                                  TypeName{"boolean", "BOOLEAN"},
                                  TypeName{"binary", "BLOB"},
                                  TypeName{"date", "DATE"},
                                  TypeName{"time", "TIME"},
                                  TypeName{"uuid", "UUID"},
                                  TypeName{"timestamp_ntz", "TIMESTAMP"},
                                  TypeName{"timestamp_ns", "TIMESTAMP_NS"},
                                  TypeName{"timestamptz", k_instant_type},
                                  TypeName{"timestamptz_ns", k_instant_type}};

std::string simple_type(const std::string& name, SchemaStyle style, const std::string& table) {
  if (name == "timestamp") return style == SchemaStyle::iceberg ? "TIMESTAMP" : k_instant_type;
  for (const auto& [theirs, ours] : k_type_names) {
    if (name == theirs) return ours;
  }
  if (name.starts_with("fixed[")) return "BLOB";
  if (name == "void" || name == "unknown") return "INTEGER";  // It is null in every row.
  static const RE2 k_decimal{R"(decimal\( *(\d+) *, *(\d+) *\))"};
  int digits = 0;
  int scale = 0;
  if (!RE2::FullMatch(name, k_decimal, &digits, &scale)) throw unreadable_feature(table, "the type " + excerpt(name));
  return fmt::format("DECIMAL({},{})", digits, scale);
}

LakeColumn typed(std::string name, const Node& type, SchemaStyle style, const std::string& table) {
  using Shape = LakeColumn::Shape;
  if (type.is_text()) return {std::move(name), simple_type(type.text(), style, table)};
  const auto part = [&](const char* in_delta, const char* in_iceberg) {
    return typed(in_iceberg, type[style == SchemaStyle::iceberg ? in_iceberg : in_delta], style, table);
  };
  const std::string& kind = type["type"].text();
  if (kind == "array" || kind == "list") {
    const LakeColumn element = part("elementType", "element");
    return {std::move(name), element.type + "[]", Shape::list, {element}};
  }
  if (kind == "map") {
    const std::vector parts{part("keyType", "key"), part("valueType", "value")};
    return {std::move(name), fmt::format("MAP({}, {})", parts[0].type, parts[1].type), Shape::map, parts};
  }
  if (kind != "struct") throw unreadable_feature(table, "the type " + excerpt(kind));
  std::vector<LakeColumn> parts;
  for (const Node& field : type["fields"].list()) parts.push_back(lake_column(field, style, table));
  number_twins(parts);
  Names declared;
  for (const LakeColumn& field : parts) declared.push_back(sql_name(field.name) + " " + field.type);
  return {std::move(name), "STRUCT(" + join(declared, ", ") + ")", Shape::structure, std::move(parts)};
}

std::string default_value(const LakeColumn& column, const Node& written, const std::string& table) {
  if (column.shape == LakeColumn::Shape::structure && written == Node{Node::Map{}}) {
    Names fields;
    for (const LakeColumn& part : column.parts)
      fields.push_back(sql_name(part.name) + " := " + part.value_in_older_files());
    return "struct_pack(" + join(fields, ", ") + ")";
  }
  if (written.is_map() || written.is_list())
    throw unreadable_feature(table, "a default value for a struct, a list or a map (initial-default)");
  const std::string text = sql_text(Setting{written, "", "initial-default"}.text());
  return column.type == "BLOB" ? "from_hex(" + text + ")" : fmt::format("CAST({} AS {})", text, column.type);
}

std::int64_t field_number(const Node& id) {
  return static_cast<std::int64_t>(std::clamp(id.number(), 0.0, k_exact_limit));
}

}  // namespace

LakeColumn lake_column(const Node& field, SchemaStyle style, const std::string& table) {
  LakeColumn column = typed(field["name"].text(), field["type"], style, table);
  const Node& mapping = field["metadata"];
  if (style == SchemaStyle::iceberg) column.field_id = field_number(field["id"]);
  if (style == SchemaStyle::delta_by_id) column.field_id = field_number(mapping["delta.columnMapping.id"]);
  if (style >= SchemaStyle::delta_by_physical_name)
    column.names_without_id = {mapping["delta.columnMapping.physicalName"].text()};
  if (!field["initial-default"].is_null())
    column.initial_default = default_value(column, field["initial-default"], table);
  return column;
}

void number_twins(std::vector<LakeColumn>& columns) {
  std::map<std::string, std::size_t> uses;
  for (const LakeColumn& column : columns) ++uses[lower(column.name)];
  std::map<std::string, std::size_t> numbered;
  for (LakeColumn& column : columns) {
    if (uses[lower(column.name)] == 1) continue;
    if (column.names_without_id.empty()) column.names_without_id.push_back(column.name);
    column.name = numbered_name(column.name, ++numbered[lower(column.name)]);
  }
}

}  // namespace tidemark
