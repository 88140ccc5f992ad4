#include "lake/column_types.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

#include "engine/sql.hpp"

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

std::string simple_type(const std::string& name, LakeFormat format, const std::string& table) {
  if (name == "timestamp") return format == LakeFormat::delta ? k_instant_type : "TIMESTAMP";
  for (const auto& [theirs, ours] : k_type_names) {
    if (name == theirs) return ours;
  }
  if (name.starts_with("fixed[")) return "BLOB";
  static const RE2 k_decimal{R"(decimal\( *(\d+) *, *(\d+) *\))"};
  int digits = 0;
  int scale = 0;
  if (!RE2::FullMatch(name, k_decimal, &digits, &scale)) throw unreadable_feature(table, "the type " + excerpt(name));
  return fmt::format("DECIMAL({},{})", digits, scale);
}

}  // namespace

std::string duckdb_type(const Node& type, LakeFormat format, const std::string& table) {
  if (type.is_text()) return simple_type(type.text(), format, table);
  const auto part = [&](const char* in_delta, const char* in_iceberg) {
    return duckdb_type(type[format == LakeFormat::delta ? in_delta : in_iceberg], format, table);
  };
  const std::string& kind = type["type"].text();
  if (kind == "array" || kind == "list") return part("elementType", "element") + "[]";
  if (kind == "map") return fmt::format("MAP({}, {})", part("keyType", "key"), part("valueType", "value"));
  if (kind != "struct") throw unreadable_feature(table, "the type " + excerpt(kind));
  Names fields;
  for (const Node& field : type["fields"].list())
    fields.push_back(sql_name(field["name"].text()) + " " + duckdb_type(field["type"], format, table));
  return "STRUCT(" + join(fields, ", ") + ")";
}

}  // namespace tidemark
