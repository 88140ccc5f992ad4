#include "data/files/parquet_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/files.hpp"
#include "data/database/sql.hpp"
#include "data/files/nested_fields.hpp"
#include "data/files/partition_folders.hpp"

namespace tidemark {
namespace {

/// The type that DuckDB would have given the partitions but for the null one.
std::string partition_type(Engine& engine, const std::set<std::string>& values) {
  if (values.empty()) return "VARCHAR";
  const std::string texts = "unnest([" + sql_texts({values.begin(), values.end()}) + "]) AS folders(value)";
  for (const char* type : {"BIGINT", "DATE", "TIMESTAMP"}) {
    // Through text again, since a cast would round 1.5, drop the zeros of 007 and cut a time to its date.
    const std::string sql = fmt::format(
        "SELECT count(*) FROM {} WHERE CAST(TRY_CAST(url_decode(value) AS {}) AS VARCHAR) IS DISTINCT FROM "
        "url_decode(value)",
        texts, type);
    if (engine.query(sql)[0][0] == 0) return type;
  }
  return "VARCHAR";
}

}  // namespace

ParquetColumns::ParquetColumns(Engine& engine, const Names& paths, const ReadingOptions& reading) {
  Names literals;
  for (const std::string& path : paths) literals.push_back(escape_glob(path));
  files_ = "[" + sql_texts(literals) + "]";
  describe(engine);
  // DuckDB would put the value in a folder's name in place of the cells of a stored column.
  const std::string all = lower(files_);
  folders_are_columns_ = contains(all, "=") && std::ranges::none_of(fields_, [&](const Origin::Field& field) {
                           return contains(all, "/" + lower(field.name) + "=");
                         });
  if (folders_are_columns_) {
    const std::vector<Origin::Field> stored = fields_;
    describe(engine);
    for (Origin::Field& field : fields_)
      field.is_from_folder = std::ranges::count(stored, field.name, &Origin::Field::name) == 0;
    read_null_partitions(engine, paths);
  }
  add_struct_fields(engine, fields_);
  // Spark and Hive write INT96 in UTC, and the file has no place to say so.
  const bool int96_are_instants = !reading.int96_is_local && engine.zone().name() != "UTC" && may_hold("TIMESTAMP");
  if (!int96_are_instants && !may_hold("DOUBLE")) return;
  for (const FileFamily& family : read_schemas(engine, paths)) {
    for (const StoredField& column : family.columns) mend(column, column.name, int96_are_instants);
  }
}

std::string ParquetColumns::table(const std::string& options) const {
  return fmt::format("(SELECT *{} FROM read_parquet({}, union_by_name = true{}{}))",
                     replaced_.empty() ? "" : " REPLACE (" + join(replaced_, ", ") + ")", files_, options,
                     folders_are_columns_ ? "" : ", hive_partitioning = false");
}

void ParquetColumns::describe(Engine& engine) {
  fields_.clear();
  for (const Row& row : engine.query("SELECT column_name, column_type FROM (DESCRIBE " + table("") + ")"))
    fields_.push_back({row[0].text(), row[1].text()});
}

void ParquetColumns::read_null_partitions(Engine& engine, const Names& paths) {
  if (!contains(files_, k_null_partition)) return;
  std::map<std::string, std::set<std::string>> partitions;
  for (const std::string& path : paths) {
    for (const std::string& folder : split(folder_of(path), '/')) {
      if (const std::size_t equals = folder.find('='); equals != std::string::npos)
        partitions[folder.substr(0, equals)].insert(folder.substr(equals + 1));
    }
  }
  for (Origin::Field& field : fields_) {
    std::set<std::string>& values = partitions[field.name];
    if (values.erase(k_null_partition) == 0) continue;
    field.type = partition_type(engine, values);
    replaced_.push_back(
        fmt::format("CAST(nullif({0}, '{1}') AS {2}) AS {0}", sql_name(field.name), k_null_partition, field.type));
  }
}

bool ParquetColumns::may_hold(const char* type) const {
  return std::ranges::any_of(fields_, [&](const Origin::Field& field) { return contains(field.type, type); });
}

void ParquetColumns::replace(Origin::Field& field, const std::string& value) {
  if (!mended_.insert(field.name).second) return;
  if (field.standing == Standing::own) return replaced_.push_back(value + " AS " + sql_name(field.name));
  field.sql = value;
}

void ParquetColumns::mend(const StoredField& stored, const std::string& name, bool int96_are_instants) {
  const auto field = std::ranges::find(fields_, lower(name), [](const Origin::Field& one) { return lower(one.name); });
  if (field == fields_.end()) return;
  if (stored.shape == StoredField::Shape::structure) {
    for (const StoredField& part : stored.parts) mend(part, name + "." + part.name, int96_are_instants);
  } else if (stored.has(StoredField::Quirk::misread_decimals)) {
    const std::string problem = "column " + excerpt(field->name) +
                                " has decimals of more than 38 digits, which cannot be read; write it with fewer";
    replace(*field, fmt::format("CAST(error({}) AS {})", sql_text(problem), field->type));
  } else if (int96_are_instants && stored.quirk == StoredField::Quirk::int96 && field->type == "TIMESTAMP") {
    replace(*field, fmt::format("timezone('UTC', {})", field->sql.empty() ? sql_name(field->name) : field->sql));
    field->type = "TIMESTAMP WITH TIME ZONE";
    field->shown_type = "timestamp";
  }
}

}  // namespace tidemark
