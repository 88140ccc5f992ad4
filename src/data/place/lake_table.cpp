#include "data/place/lake_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/address.hpp"
#include "base/files.hpp"
#include "data/database/sql.hpp"
#include "data/files/nested_fields.hpp"
#include "data/lake/places.hpp"
#include "data/place/lake_deletes.hpp"
#include "data/place/lake_values.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {
namespace {

bool holds_instants(const LakeColumn& column) { return column.type == "TIMESTAMP WITH TIME ZONE"; }

}  // namespace

LakeTable::LakeTable(Engine& engine, std::string name, LakeSnapshot snapshot)
    : name_{std::move(name)}, snapshot_{std::move(snapshot)} {
  if (snapshot_.columns.empty()) throw Error{{name_}, "the table has no columns", "check the job that writes it"};
  check_files(engine.storage_of(name_));
  try {
    families_ = read_schemas(engine, read_paths_);
    if (families_.empty()) families_.emplace_back();
    // DuckDB's own spelling of each type, so that a table and its files have the same schema.
    for (const Row& row : engine.query("SELECT column_name, column_type FROM (DESCRIBE " + reader({}, false) + ")"))
      fields_.push_back({row[0].text(), row[1].text()});
    add_struct_fields(engine, fields_);
    const LakeDeletes deletes{engine, name_, snapshot_, [&](LakeSnapshot files) {
                                return LakeTable{engine, name_, std::move(files)}.table();
                              }};
    for (const FileFamily& family : families_)
      live_conditions_.push_back(
          deletes.condition(family.files, [&](const LakeColumn& column) { return value_of(column, family); }));
  } catch (const QueryError& failure) {
    recover(failure);
    throw Error{{name_}, std::string{"cannot read the table: "} + failure.what()};
  }
}

void LakeTable::check_files(Storage& storage) {
  Names paths;
  for (const LakeFile& file : snapshot_.files) paths.push_back(file.path);
  storage.expect_reads(paths);
  for (const LakeFile& file : snapshot_.files) {
    const std::size_t size = facts_of_table_file(storage, file.path).size;
    if (std::cmp_not_equal(size, file.size))
      throw Error{{file.path},
                  fmt::format("this file of the table has {}, and should have {}", counted(size, "byte"),
                              counted(static_cast<std::size_t>(file.size), "byte")),
                  "it may be damaged or cut short"};
    bytes_ += size;
    read_paths_.push_back(is_object_url(file.path) ? file.path : std::filesystem::absolute(file.path).string());
  }
  for (std::size_t place = 0; place < read_paths_.size(); ++place) places_[read_paths_[place]] = place;
}

std::string LakeTable::paths(const Places& files) const {
  Names literals;
  for (const std::size_t place : files) literals.push_back(escape_glob(read_paths_[place]));
  return "[" + sql_texts(literals) + "]";
}

std::string LakeTable::partition_value(const LakeColumn& column, const Places& files) const {
  Names values;
  for (const std::size_t place : files) {
    if (snapshot_.files[place].unread_partitions.contains(lower(column.name)))
      throw unreadable_feature(name_, "files that lack the partition column " + excerpt(column.name));
    const auto& partition = snapshot_.files[place].partition;
    const auto value = partition.find(lower(column.name));
    values.push_back(value == partition.end() ? "NULL" : sql_text(value->second));
  }
  if (std::ranges::count(values, "NULL") == std::ssize(values)) return column.value_in_older_files();
  const std::string texts = "CAST([" + join(values, ", ") + "] AS VARCHAR[])";
  const std::string typed = holds_instants(column)
                                ? fmt::format("[timezone('UTC', CAST(one AS TIMESTAMP)) FOR one IN {}]", texts)
                            : column.type == "BLOB" ? fmt::format("[encode(one) FOR one IN {}]", texts)
                                                    : fmt::format("CAST({} AS {}[])", texts, column.type);
  return of_each_file(typed);
}

std::string LakeTable::value_of(const LakeColumn& column, const FileFamily& family) const {
  const std::optional<std::size_t> place = column.is_in_log ? std::nullopt : find_stored(column, family.columns);
  return place ? lake_value(column, family.columns[*place], fmt::format("\"tidemark:c{}\"", *place))
               : partition_value(column, family.files);
}

std::string LakeTable::reader(const FileFamily& family, bool with_files, const std::string& is_live) const {
  Names selected;
  for (const LakeColumn& column : snapshot_.columns)
    selected.push_back(value_of(column, family) + " AS " + sql_name(column.name));
  if (with_files) selected.push_back(std::string{family.files.empty() ? "'' AS " : "filename AS "} + k_file_column);
  if (family.files.empty()) return fmt::format("SELECT {} WHERE false", join(selected, ", "));
  // By their places, since a file's names may differ only in case.
  Names stored;
  while (stored.size() < family.columns.size()) stored.push_back(fmt::format("\"tidemark:c{}\"", stored.size()));
  return fmt::format("SELECT {} FROM read_parquet({}, hive_partitioning = false) AS stored({}){}", join(selected, ", "),
                     paths(family.files), join(stored, ", "), is_live.empty() ? "" : " WHERE " + is_live);
}

std::string LakeTable::table_of(bool with_files) const {
  Names readers;
  for (std::size_t i = 0; i < families_.size(); ++i)
    readers.push_back(reader(families_[i], with_files, live_conditions_[i]));
  return "(" + join(readers, " UNION ALL ") + ")";
}

std::string LakeTable::file_name(const std::string& file) const {
  const auto found = places_.find(file);
  return found == places_.end() ? file : snapshot_.files[found->second].path;
}

bool LakeTable::recover(const QueryError& failure) {
  const auto blamed =
      std::ranges::find_if(read_paths_, [&](const std::string& path) { return contains(failure.detail, path); });
  if (blamed == read_paths_.end() && !failure.detail.starts_with("IO Error") && !contains(failure.what(), "TProtocol"))
    return false;
  throw Error{{blamed == read_paths_.end() ? name_ : file_name(*blamed)},
              std::string{"cannot read it: "} + failure.what(),
              "the file may be damaged or cut short"};
}

}  // namespace tidemark
