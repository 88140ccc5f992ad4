#include "data/files/nested_fields.hpp"

#include <fmt/core.h>

#include <set>

#include "data/database/sql.hpp"
#include "data/files/layout.hpp"

namespace tidemark {
namespace {

/// A list of structs ends in brackets.
bool is_struct(const std::string& type) { return type.starts_with("STRUCT(") && type.ends_with(')'); }

void add_members(Engine& engine, const Origin::Field& parent, std::vector<Origin::Field>& nested) {
  const std::string whole = parent.sql.empty() ? sql_name(parent.name) : parent.sql;
  for (const Row& row : engine.query(fmt::format(
           "SELECT column_name, column_type FROM (DESCRIBE SELECT unnest(CAST(NULL AS {})))", parent.type))) {
    const Origin::Field member{.name = parent.name + "." + row[0].text(),
                               .type = row[1].text(),
                               .standing = Standing::nested,
                               .sql = fmt::format("struct_extract({}, {})", whole, sql_text(row[0].text())),
                               .is_object = is_struct(row[1].text())};
    nested.push_back(member);
    if (member.is_object) add_members(engine, member, nested);
  }
}

}  // namespace

void append_fields(std::vector<Origin::Field>& fields, std::vector<Origin::Field> further) {
  if (further.empty()) return;
  std::set<std::string> taken;
  for (const Origin::Field& field : fields) taken.insert(lower(trim(field.name)));
  for (Origin::Field& field : further) {
    if (fields.size() < k_max_columns && taken.insert(lower(trim(field.name))).second)
      fields.push_back(std::move(field));
  }
}

void add_struct_fields(Engine& engine, std::vector<Origin::Field>& fields) {
  std::vector<Origin::Field> nested;
  for (Origin::Field& field : fields) {
    field.is_object = is_struct(field.type);
    if (field.is_object) add_members(engine, field, nested);
  }
  append_fields(fields, std::move(nested));
}

}  // namespace tidemark
