#include "source/parquet_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/files.hpp"
#include "engine/sql.hpp"
#include "source/partition_folders.hpp"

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
  if (!reading.int96_is_local && engine.zone().name() != "UTC") read_int96_as_instants(engine);
  refuse_long_decimals(engine, literals);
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

/// DuckDB makes doubles of those with more than 38 digits, and misreads them unless they have the full 32 bytes.
void ParquetColumns::refuse_long_decimals(Engine& engine, const Names& paths) {
  if (std::ranges::count(fields_, "DOUBLE", &Origin::Field::type) == 0) return;
  const std::string ends = sql_texts(paths.size() == 1 ? paths : Names{paths.front(), paths.back()});
  for (const Row& row :
       engine.query("SELECT name, CAST(type_length AS VARCHAR), CAST(precision AS DOUBLE) FROM parquet_schema([" +
                    ends + "])")) {
    const auto field = std::ranges::find(fields_, row[0].text(), &Origin::Field::name);
    const bool is_misread = row[2].number_or(0) > 38 && (row[1].is_null() || parse_number(row[1].text()) != 32);
    if (field == fields_.end() || field->type != "DOUBLE" || !is_misread) continue;
    const std::string refusal =
        fmt::format("CAST(error({}) AS DOUBLE) AS {}",
                    sql_text("column " + excerpt(field->name) +
                             " has decimals of more than 38 digits, which cannot be read; write it with fewer"),
                    sql_name(field->name));
    if (!is_one_of(refusal, replaced_)) replaced_.push_back(refusal);
  }
}

/// Spark and Hive write them in UTC, and the file has no place to say so.
void ParquetColumns::read_int96_as_instants(Engine& engine) {
  if (std::ranges::count(fields_, "TIMESTAMP", &Origin::Field::type) == 0) return;
  for (const Row& row : engine.query("SELECT DISTINCT name FROM parquet_schema(" + files_ + ") WHERE type = 'INT96'")) {
    const auto field = std::ranges::find(fields_, row[0].text(), &Origin::Field::name);
    if (field == fields_.end() || field->type != "TIMESTAMP") continue;
    *field = {field->name, "TIMESTAMP WITH TIME ZONE", "timestamp"};
    replaced_.push_back(fmt::format("timezone('UTC', {0}) AS {0}", sql_name(field->name)));
  }
}

}  // namespace tidemark
