#include "data/place/lake_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "data/database/sql.hpp"

namespace tidemark {
namespace {

std::string scalar_value(const std::string& wanted, const std::string& stored, const std::string& sql) {
  if (wanted == stored) return sql;
  // A cast would go by the suite's zone, and writers mean UTC where they name none.
  if (wanted.ends_with("ZONE") && (stored.starts_with("TIMESTAMP") || stored == "DATE"))
    return fmt::format("timezone('UTC', CAST({} AS TIMESTAMP))", sql);
  if (stored.ends_with("ZONE") && wanted.starts_with("TIMESTAMP"))
    return fmt::format("CAST(timezone('UTC', {}) AS {})", sql, wanted);
  // A cast would spell out the bytes.
  if (wanted == "VARCHAR" && stored == "BLOB") return "decode(" + sql + ")";
  if (wanted == "BLOB" && stored == "VARCHAR") return "encode(" + sql + ")";
  return fmt::format("CAST({} AS {})", sql, wanted);
}

std::string struct_value(const LakeColumn& wanted, const StoredField& stored, const std::string& sql) {
  Names fields;
  for (const LakeColumn& part : wanted.parts) {
    const std::optional<std::size_t> place = find_stored(part, stored.parts);
    fields.push_back(
        sql_name(part.name) + " := " +
        (place ? lake_value(part, stored.parts[*place], fmt::format("struct_extract_at({}, {})", sql, *place + 1))
               : part.value_in_older_files()));
  }
  return fmt::format("CASE WHEN {} IS NOT NULL THEN struct_pack({}) END", sql, join(fields, ", "));
}

}  // namespace

std::optional<std::size_t> find_stored(const LakeColumn& wanted, std::span<const StoredField> stored) {
  const auto place_of = [&](const auto& test) -> std::optional<std::size_t> {
    const auto found = std::ranges::find_if(stored, test);
    return found != stored.end() ? std::optional{static_cast<std::size_t>(found - stored.begin())} : std::nullopt;
  };
  if (wanted.field_id && place_of([](const StoredField& field) { return field.id > 0; }))
    return place_of([&](const StoredField& field) { return field.id == wanted.field_id; });
  if (!wanted.names_without_id.empty())
    return place_of([&](const StoredField& field) { return is_one_of(field.name, wanted.names_without_id); });
  return place_of([&](const StoredField& field) { return lower(field.name) == lower(wanted.name); });
}

std::string lake_value(const LakeColumn& wanted, const StoredField& stored, const std::string& sql) {
  using Shape = LakeColumn::Shape;
  switch (wanted.shape == stored.shape ? wanted.shape : Shape::scalar) {
    case Shape::structure:
      return struct_value(wanted, stored, sql);
    case Shape::list:
      return fmt::format("list_transform({}, lambda part: {})", sql,
                         lake_value(wanted.parts[0], stored.parts[0], "part"));
    case Shape::map:
      return fmt::format("map_from_entries(list_transform(map_entries({}), lambda part: row({}, {})))", sql,
                         lake_value(wanted.parts[0], stored.parts[0], "struct_extract_at(part, 1)"),
                         lake_value(wanted.parts[1], stored.parts[1], "struct_extract_at(part, 2)"));
    case Shape::scalar:
      break;
  }
  return scalar_value(wanted.type, stored.type, sql);
}

}  // namespace tidemark
