#include "source/lake_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "core/files.hpp"
#include "core/location.hpp"
#include "engine/sql.hpp"
#include "lake/places.hpp"
#include "source/nested_fields.hpp"
#include "storage/storage.hpp"

namespace tidemark {
namespace {

bool holds_instants(const LakeColumn& column) { return column.type == "TIMESTAMP WITH TIME ZONE"; }

}  // namespace

LakeTable::LakeTable(Engine& engine, std::string name, LakeSnapshot snapshot)
    : name_{std::move(name)}, snapshot_{std::move(snapshot)} {
  if (snapshot_.columns.empty()) throw Error{{name_}, "the table has no columns", "check the job that writes it"};
  check_files(engine.storage_of(name_));
  try {
    sort_by_holding(engine);
    // DuckDB's own spelling of each type, so that a table and its files have the same schema.
    for (const Row& row : engine.query("SELECT column_name, column_type FROM (DESCRIBE " + reader({}, {}, false) + ")"))
      fields_.push_back({row[0].text(), row[1].text()});
    add_struct_fields(engine, fields_);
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

/// Footers are read ahead only where one could change how its file is read.
void LakeTable::sort_by_holding(Engine& engine) {
  const std::vector<LakeColumn>& columns = snapshot_.columns;
  const bool may_lack_ids =
      std::ranges::any_of(columns, [](const LakeColumn& one) { return !one.names_without_id.empty(); });
  const bool zone_matters = engine.zone().name() != "UTC" && std::ranges::any_of(columns, holds_instants);
  Places all(snapshot_.files.size());
  std::iota(all.begin(), all.end(), std::size_t{0});
  if (all.empty() || (!may_lack_ids && !zone_matters)) {
    readers_[{}] = all;
    return;
  }
  struct Footer {
    Names names;
    bool has_ids = false;
    bool has_int96 = false;
  };
  std::vector<Footer> footers(all.size());
  engine.each_row(
      fmt::format("SELECT file_name, name, CAST(field_id AS DOUBLE), type FROM parquet_schema({})", paths(all)),
      [&](const RowView& row) {
        Footer& footer = footers[places_.at(std::string{row.text(0).value_or("")})];
        footer.names.emplace_back(row.text(1).value_or(""));
        footer.has_ids = footer.has_ids || row.number(2).value_or(0) > 0;
        footer.has_int96 = footer.has_int96 || row.text(3) == "INT96";
      });
  for (const std::size_t place : all) {
    const Footer& footer = footers[place];
    readers_[{may_lack_ids && !footer.has_ids ? names_in_file(footer.names) : Names{}, footer.has_int96}].push_back(
        place);
  }
}

Names LakeTable::names_in_file(const Names& stored) const {
  Names names;
  for (const LakeColumn& column : snapshot_.columns) {
    const auto found = std::ranges::find_first_of(column.names_without_id, stored);
    if (found == column.names_without_id.end() && column.partitions_table)
      throw unreadable_feature(name_, "imported files that lack the partition column " + excerpt(column.name));
    names.push_back(found != column.names_without_id.end() ? *found : fmt::format("tidemark:absent:{}", names.size()));
  }
  return names;
}

std::string LakeTable::paths(const Places& files) const {
  Names literals;
  for (const std::size_t place : files) literals.push_back(escape_glob(read_paths_[place]));
  return "[" + sql_texts(literals) + "]";
}

std::string LakeTable::partition_value(const LakeColumn& column, const Places& files) const {
  Names values;
  for (const std::size_t place : files) {
    const auto& partition = snapshot_.files[place].partition;
    const auto value = partition.find(lower(column.name));
    values.push_back(value == partition.end() ? "NULL" : sql_text(value->second));
  }
  const std::string texts = "CAST([" + join(values, ", ") + "] AS VARCHAR[])";
  const std::string typed = holds_instants(column)
                                ? fmt::format("[timezone('UTC', CAST(one AS TIMESTAMP)) FOR one IN {}]", texts)
                            : column.type == "BLOB" ? fmt::format("[encode(one) FOR one IN {}]", texts)
                                                    : fmt::format("CAST({} AS {}[])", texts, column.type);
  return fmt::format("({})[CAST(file_index AS BIGINT) + 1]", typed);
}

std::string LakeTable::reader(const Holding& holding, const Places& files, bool with_files) const {
  Names declared;
  Names selected;
  for (std::size_t i = 0; i < snapshot_.columns.size(); ++i) {
    const LakeColumn& column = snapshot_.columns[i];
    const bool lacks_zone = holding.has_int96 && holds_instants(column);
    const std::string key = !holding.names.empty() ? sql_text(holding.names[i])
                            : column.field_id      ? std::to_string(*column.field_id)
                                                   : sql_text(column.name);
    declared.push_back(fmt::format("{}: {{name: 'c{}', type: {}, default_value: NULL}}", key, i,
                                   sql_text(lacks_zone ? "TIMESTAMP" : column.type)));
    const std::string value = files.empty()      ? fmt::format("CAST(NULL AS {})", column.type)
                              : column.is_in_log ? partition_value(column, files)
                              : lacks_zone       ? fmt::format("timezone('UTC', c{})", i)
                                                 : fmt::format("c{}", i);
    selected.push_back(value + " AS " + sql_name(column.name));
  }
  if (with_files) selected.push_back(std::string{files.empty() ? "'' AS " : "filename AS "} + k_file_column);
  if (files.empty()) return fmt::format("SELECT {} WHERE false", join(selected, ", "));
  return fmt::format("SELECT {} FROM read_parquet({}, hive_partitioning = false, schema = MAP {{{}}})",
                     join(selected, ", "), paths(files), join(declared, ", "));
}

std::string LakeTable::table_of(bool with_files) const {
  Names readers;
  for (const auto& [holding, files] : readers_) readers.push_back(reader(holding, files, with_files));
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
