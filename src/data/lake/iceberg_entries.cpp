#include "data/lake/iceberg_entries.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "data/lake/avro_file.hpp"
#include "data/lake/iceberg_partitions.hpp"
#include "data/lake/iceberg_schema.hpp"

namespace tidemark {
namespace {

constexpr int k_deleted_status = 2;
constexpr int k_data_content = 0;
constexpr int k_equality_content = 2;

std::int64_t stated_count(double number) { return static_cast<std::int64_t>(std::clamp(number, 0.0, k_exact_limit)); }

}  // namespace

IcebergEntries::IcebergEntries(const Node& metadata, std::string table, LakeSnapshot empty,
                               const std::string& bounded_column, Locator locate)
    : metadata_{metadata},
      table_{std::move(table)},
      snapshot_{std::move(empty)},
      bounds_{metadata, snapshot_.columns, bounded_column},
      locate_{std::move(locate)} {}

void IcebergEntries::read(const IcebergManifest& manifest, const std::string& copy) {
  Names wanted = bounds_.fields();
  wanted.insert(wanted.end(),
                {"status", "sequence_number", "data_file", "content", "file_path", "file_format", "file_size_in_bytes",
                 "partition", "record_count", "equality_ids", "referenced_data_file", "content_offset"});
  double live = 0;
  read_avro({manifest.path, copy}, wanted, [&](const Node& entry) {
    if (entry["status"] == k_deleted_status) return;
    add(manifest, entry);
    ++live;
  });
  // An Avro file that is cut between two blocks looks whole.
  if (live != manifest.live_files.value_or(live))
    throw Error{
        {manifest.path}, "this manifest lacks files that the snapshot counts", "it may be damaged or cut short"};
}

void IcebergEntries::add(const IcebergManifest& manifest, const Node& entry) {
  const Node& written = entry["data_file"];
  const Node& spec = partition_spec(manifest.spec_id);
  const double content = written["content"].number_or(k_data_content);
  const std::string& format = written["file_format"].text();
  LakeFile file{.path = locate_(written["file_path"].text()),
                .size = stated_count(written["file_size_in_bytes"].number()),
                .written_path = written["file_path"].text(),
                .scope = {stated_count(entry["sequence_number"].number_or(manifest.sequence)),
                          partition_number(spec, written["partition"])}};
  if (content > k_equality_content) throw unreadable_feature(table_, "files of the kind " + exact_number(content));
  if (content != k_data_content && lower(format) == "puffin") {
    vectors_[written["referenced_data_file"].text()] = {
        .path = file.path,
        .offset = static_cast<std::size_t>(stated_count(written["content_offset"].number())),
        .rows = written["record_count"].number()};
    return;
  }
  if (lower(format) != "parquet")
    throw unreadable_feature(table_,
                             (content == k_data_content ? "data files in " : "delete files in ") + excerpt(format));
  if (content == k_data_content) {
    file.bounds = bounds_.of(written);
    add_partition_values(file, spec, written["partition"], snapshot_.columns);
    return snapshot_.files.push_back(std::move(file));
  }
  DeleteFile& deletes = snapshot_.delete_files.emplace_back(DeleteFile{std::move(file)});
  if (content != k_equality_content) return;
  for (const Node& id : written["equality_ids"].list())
    deletes.equal_columns.push_back(iceberg_field(metadata_, id, table_));
  if (deletes.equal_columns.empty()) throw Error{{}, "a delete file names no column"};
}

/// Its fields.
const Node& IcebergEntries::partition_spec(const Node& id) const {
  for (const Node& spec : metadata_["partition-specs"].list()) {
    if (spec["spec-id"] == (id.is_null() ? metadata_["default-spec-id"] : id)) return spec["fields"];
  }
  return metadata_["partition-spec"];
}

std::int64_t IcebergEntries::partition_number(const Node& spec, const Node& values) {
  if (std::ranges::all_of(spec.list(), [](const Node& field) { return field["transform"] == "void"; }))
    return DeleteScope::k_everywhere;
  Names cells;
  for (const Node& value : values.list()) cells.push_back(value.is_text() ? "'" + value.text() : stored_json(value));
  return partitions_.try_emplace({&spec, std::move(cells)}, std::ssize(partitions_)).first->second;
}

LakeSnapshot IcebergEntries::snapshot() && {
  for (LakeFile& file : snapshot_.files) {
    if (const auto vector = vectors_.find(file.written_path); vector != vectors_.end())
      file.deletion_vector = vector->second;
  }
  return std::move(snapshot_);
}

}  // namespace tidemark
