#include "lake/lake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/files.hpp"
#include "core/location.hpp"
#include "lake/delta_log.hpp"
#include "lake/iceberg.hpp"

namespace tidemark {
namespace {

std::optional<LakeFormat> format_of_folder(Storage& storage, const std::string& folder) {
  try {
    if (is_delta_table(storage, folder)) return LakeFormat::delta;
    return is_iceberg_table(storage, folder) ? std::optional{LakeFormat::iceberg} : std::nullopt;
  } catch (const Forbidden&) {
    return std::nullopt;  // Such as an unrelated folder, far above the data.
  }
}

/// Finds the table, if any, in whose folder a file lies.
class TableFinder {
 public:
  explicit TableFinder(Engine& engine) : engine_{engine} {}

  /// `folder` is canonical. Empty if there is none.
  const std::string& around(const std::filesystem::path& folder) {
    if (const auto known = tables_.find(folder); known != tables_.end()) return known->second;
    std::string table;
    if (format_of_folder(engine_.storage_of(folder), folder)) {
      table = folder;
    } else if (is_object_url(folder.string()) ? is_object_url(folder.parent_path().string())
                                              : folder.has_relative_path()) {
      table = around(folder.parent_path());
    }
    return tables_[folder] = table;
  }

 private:
  Engine& engine_;
  std::map<std::string, std::string> tables_;
};

}  // namespace

std::optional<LakeFormat> lake_format_of(Engine& engine, const std::string& path) {
  Storage& storage = engine.storage_of(path);
  if (storage.is_folder(path)) return format_of_folder(storage, path);
  return is_iceberg_metadata(storage, path) ? std::optional{LakeFormat::iceberg} : std::nullopt;
}

LakeSnapshot read_snapshot(Engine& engine, const std::string& path, LakeFormat format, const SnapshotRequest& request) {
  try {
    LakeSnapshot snapshot = format == LakeFormat::delta ? read_delta_log(engine, path, request)
                                                        : read_iceberg(engine.storage_of(path), path, request);
    std::ranges::sort(snapshot.files, {}, &LakeFile::path);
    return snapshot;
  } catch (const Error& problem) {
    if (!problem.where.file.empty()) throw;
    throw Error{{path}, std::string{"the table's metadata is damaged: "} + problem.what(), problem.hint};
  }
}

Names without_dead_files(Engine& engine, Names paths, Names& notices) {
  struct Tally {
    std::set<std::string> live;
    std::size_t dead = 0;
  };
  TableFinder finder{engine};
  std::map<std::string, Tally> tables;
  std::erase_if(paths, [&](const std::string& path) {
    if (!lower(path).ends_with(".parquet")) return false;
    const std::string canonical = canonical_path(path);
    const std::string& folder = finder.around(folder_of(canonical));
    if (folder.empty()) return false;
    const auto [table, is_new] = tables.try_emplace(folder);
    if (is_new) {
      for (const LakeFile& file :
           read_snapshot(engine, folder, format_of_folder(engine.storage_of(folder), folder).value(), {}).files)
        table->second.live.insert(canonical_path(file.path));
    }
    const bool is_dead = !table->second.live.contains(canonical);
    table->second.dead += is_dead ? 1 : 0;
    return is_dead;
  });
  for (const auto& [folder, table] : tables) {
    if (table.dead == 0) continue;
    notices.push_back(fmt::format(
        "{}: left out {} that this {} table no longer holds, or does not yet; name its folder to read it as a table",
        folder, counted(table.dead, "file"), is_delta_table(engine.storage_of(folder), folder) ? "Delta" : "Iceberg"));
  }
  return paths;
}

}  // namespace tidemark
