#include "data/files/parquet_schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/files.hpp"
#include "data/database/sql.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_deepest_schema = 200;

/// One line of a footer, which lists its tree depth first.
struct SchemaElement {
  StoredField field;
  std::size_t children;
  bool repeats;
  std::string annotation;

  bool operator==(const SchemaElement&) const = default;
};
using SchemaElements = std::span<const SchemaElement>;

/// Lists have had several layouts, which the format's rules for backward compatibility tell apart.
StoredField element_of_list(StoredField repeated, const std::string& list) {
  StoredField& group = repeated.parts.at(0);
  const bool only_wraps = group.shape == StoredField::Shape::structure && group.parts.size() == 1 &&
                          group.name != "array" && group.name != list + "_tuple";
  return std::move(only_wraps ? group.parts[0] : group);
}

StoredField take_field(SchemaElements& rest, std::size_t depth) {
  if (rest.empty() || depth > k_deepest_schema) throw QueryError{"IO Error: a Parquet file's schema is damaged"};
  const SchemaElement& element = rest.front();
  rest = rest.subspan(1);
  StoredField field = element.field;
  while (field.parts.size() < element.children) field.parts.push_back(take_field(rest, depth + 1));
  if (!field.parts.empty()) field.shape = StoredField::Shape::structure;
  const bool wraps_repeats = field.parts.size() == 1 && field.parts[0].shape == StoredField::Shape::list;
  if (wraps_repeats && element.annotation == "LIST") {
    field.shape = StoredField::Shape::list;
    field.parts = {element_of_list(field.parts[0], field.name)};
  } else if (wraps_repeats && element.annotation.starts_with("MAP") && field.parts[0].parts[0].parts.size() == 2) {
    field.shape = StoredField::Shape::map;
    field.parts = std::vector{field.parts[0].parts[0].parts};
  }
  return element.repeats && depth > 0
             ? StoredField{field.name, field.id, StoredField::Shape::list, "", StoredField::Quirk::none, {field}}
             : field;
}

}  // namespace

bool StoredField::has(Quirk wanted) const {
  return quirk == wanted || std::ranges::any_of(parts, [&](const StoredField& part) { return part.has(wanted); });
}

std::vector<FileFamily> read_schemas(Engine& engine, const Names& paths) {
  if (paths.empty()) return {};
  Names globs;
  std::ranges::transform(paths, std::back_inserter(globs), escape_glob);
  std::map<std::string, std::vector<SchemaElement>, std::less<>> footers;
  const std::string sql = fmt::format(
      R"(SELECT file_name, name, CAST(field_id AS DOUBLE), duckdb_type,
  CAST(CASE WHEN type = 'INT96' THEN 1 WHEN logical_type LIKE '%isAdjustedToUTC=1%NanoSeconds%' THEN 2
            WHEN precision > 38 AND type_length IS DISTINCT FROM '32' THEN 3 ELSE 0 END AS DOUBLE),
  CAST(num_children AS DOUBLE), repetition_type, converted_type FROM parquet_schema([{}]))",
      sql_texts(globs));
  engine.each_row(sql, [&](const RowView& row) {
    const auto text = [&](std::size_t column) { return std::string{row.text(column).value_or("")}; };
    StoredField field{
        .name = text(1), .type = text(3), .quirk = static_cast<StoredField::Quirk>(row.number(4).value_or(0))};
    if (const std::optional<double> id = row.number(2)) field.id = static_cast<std::int64_t>(*id);
    footers[text(0)].push_back(
        {std::move(field), static_cast<std::size_t>(row.number(5).value_or(0)), text(6) == "REPEATED", text(7)});
  });
  std::vector<FileFamily> families;
  for (std::size_t place = 0; place < paths.size(); ++place) {
    SchemaElements rest = footers[paths[place]];
    std::vector<StoredField> columns = take_field(rest, 0).parts;
    auto family = std::ranges::find(families, columns, &FileFamily::columns);
    if (family == families.end()) family = families.insert(family, FileFamily{std::move(columns)});
    family->files.push_back(place);
  }
  return families;
}

}  // namespace tidemark
