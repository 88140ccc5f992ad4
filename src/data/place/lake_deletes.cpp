#include "data/place/lake_deletes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "data/engine/tap.hpp"
#include "data/lake/places.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_vector_file_limit_mb = 2048;
constexpr const char* k_delete_sequence = "tidemark:sequence";
constexpr const char* k_delete_partition = "tidemark:partition";

/// Those files as a table, in which each row also has its file's scope.
LakeSnapshot table_of_deletes(const std::vector<const DeleteFile*>& files, std::vector<LakeColumn> columns) {
  for (const char* name : {k_delete_sequence, k_delete_partition})
    columns.push_back({.name = name, .type = "BIGINT", .is_in_log = true});
  LakeSnapshot table{std::move(columns)};
  for (const DeleteFile* deletes : files) {
    const LakeFile& file = deletes->file;
    table.files.push_back({file.path,
                           file.size,
                           {{k_delete_sequence, std::to_string(file.scope.sequence)},
                            {k_delete_partition, std::to_string(file.scope.partition)}}});
  }
  return table;
}

/// The field itself, and not the structs around it. Its id is its identity.
std::pair<std::string, std::int64_t> innermost(const LakeColumn& column, const std::string& sql = {}) {
  if (column.shape != LakeColumn::Shape::structure || column.parts.size() != 1)
    return {sql, column.field_id.value_or(0)};
  return innermost(column.parts[0], "struct_extract_at(" + sql + ", 1)");
}

std::string key_column_name(std::size_t place) { return fmt::format("tidemark:key{}", place); }

}  // namespace

LakeDeletes::LakeDeletes(Engine& engine, const std::string& table, const LakeSnapshot& snapshot, const Reader& read)
    : engine_{engine}, snapshot_{snapshot} {
  read_vectors(engine.storage_of(table));
  std::map<std::pair<std::vector<std::int64_t>, bool>, std::vector<const DeleteFile*>> alike;
  for (const DeleteFile& deletes : snapshot.delete_files) {
    if (std::ranges::none_of(snapshot.files, [&](const LakeFile& file) { return deletes.may_delete_from(file); }))
      continue;
    std::vector<std::int64_t> ids;
    for (const LakeColumn& column : deletes.equal_columns) ids.push_back(innermost(column).second);
    alike[{ids, deletes.file.scope.partition == DeleteScope::k_everywhere}].push_back(&deletes);
  }
  for (const auto& [kind, files] : alike)
    files[0]->is_by_position() ? read_positions(files, read) : add_equalities(files, read);
}

void LakeDeletes::read_vectors(Storage& storage) {
  std::map<std::string, std::vector<std::size_t>> by_path;
  for (std::size_t place = 0; place < snapshot_.files.size(); ++place) {
    if (const std::optional<DeletionVector>& vector = snapshot_.files[place].deletion_vector)
      by_path[vector->path].push_back(place);
  }
  for (const auto& [path, places] : by_path) {
    ScratchFolder scratch;
    if (!path.empty()) (void)facts_of_table_file(storage, path);
    const std::string bytes = path.empty() ? "" : read_file(storage.fetch({path}, scratch)[0], k_vector_file_limit_mb);
    for (const std::size_t place : places) {
      const DeletionVector& vector = *snapshot_.files[place].deletion_vector;
      try {
        deleted_[place] = DeletedRows::parse(path.empty() ? vector.bitmap : framed_bitmap(bytes, vector.offset));
        if (static_cast<double>(deleted_[place].count()) != vector.rows)
          throw Error{{}, "a deletion vector has another number of rows than the table's metadata says"};
      } catch (const Error& problem) {
        throw Error{{path.empty() ? snapshot_.files[place].path : path}, problem.what(), problem.hint};
      }
    }
  }
}

void LakeDeletes::read_positions(const std::vector<const DeleteFile*>& files, const Reader& read) {
  std::map<std::string_view, std::size_t> places;
  for (std::size_t place = 0; place < snapshot_.files.size(); ++place) {
    if (!snapshot_.files[place].deletion_vector) places[snapshot_.files[place].written_path] = place;
  }
  const std::string rows = read(table_of_deletes(files, {{"file_path", "VARCHAR"}, {"pos", "BIGINT"}}));
  engine_.stream(fmt::format(R"(SELECT file_path, coalesce(pos, -1), "{}" FROM {})", k_delete_sequence, rows),
                 [&](const RowView& row) {
                   if (!row.text(0)) throw Error{{files[0]->file.path}, "this delete file names no data file"};
                   const auto place = places.find(*row.text(0));
                   if (place != places.end() &&
                       std::get<std::int64_t>(row.value(2)) >= snapshot_.files[place->second].scope.sequence)
                     deleted_[place->second].add(std::get<std::int64_t>(row.value(1)));
                 });
}

void LakeDeletes::add_equalities(const std::vector<const DeleteFile*>& files, const Reader& read) {
  std::vector<LakeColumn> keys = files[0]->equal_columns;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].names_without_id.push_back(std::exchange(keys[i].name, key_column_name(i)));
  }
  equalities_.push_back({files[0]->equal_columns, files[0]->file.scope.partition == DeleteScope::k_everywhere,
                         read(table_of_deletes(files, std::move(keys)))});
}

std::string LakeDeletes::by_position(const std::vector<std::size_t>& files) const {
  std::vector<std::optional<DeletedRows>> deleted;
  deleted.reserve(files.size());
  for (const std::size_t place : files)
    deleted.push_back(deleted_.contains(place) ? std::optional{deleted_.at(place)} : std::nullopt);
  if (std::ranges::none_of(deleted, [](const auto& rows) { return rows.has_value(); })) return {};
  const auto keep_live = [deleted = std::move(deleted)](std::span<const std::int64_t> rows, std::span<bool> is_live) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::optional<DeletedRows>& of_file = deleted[static_cast<std::uint64_t>(rows[i]) >> 32U];
      is_live[i] = !of_file || !of_file->contains(static_cast<std::uint32_t>(rows[i]));
    }
  };
  return sieve_integers(engine_, keep_live) + "(CAST(file_index AS BIGINT) * 4294967296 + file_row_number)";
}

std::string LakeDeletes::condition(const std::vector<std::size_t>& files, const ValueSql& value_of) const {
  const auto of_scope = [&](std::int64_t DeleteScope::*part) {
    Names values;
    for (const std::size_t place : files) values.push_back(std::to_string(snapshot_.files[place].scope.*part));
    return of_each_file("[" + join(values, ", ") + "]");
  };
  Names conditions{by_position(files)};
  for (const EqualityDeletes& deletes : equalities_) {
    Names tests{fmt::format(R"(deleted."{}" > {})", k_delete_sequence, of_scope(&DeleteScope::sequence))};
    if (!deletes.is_everywhere)
      tests.push_back(fmt::format(R"(deleted."{}" = {})", k_delete_partition, of_scope(&DeleteScope::partition)));
    for (std::size_t i = 0; i < deletes.columns.size(); ++i) {
      const LakeColumn& column = deletes.columns[i];
      tests.push_back(fmt::format("{} IS NOT DISTINCT FROM {}",
                                  innermost(column, "deleted.\"" + key_column_name(i) + "\"").first,
                                  innermost(column, "(" + value_of(column) + ")").first));
    }
    conditions.push_back(
        fmt::format("NOT EXISTS (SELECT 1 FROM {} AS deleted WHERE {})", deletes.rows, join(tests, " AND ")));
  }
  std::erase(conditions, "");
  return join(conditions, " AND ");
}

}  // namespace tidemark
