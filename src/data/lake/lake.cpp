#include "data/lake/lake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/address.hpp"
#include "base/files.hpp"
#include "data/lake/delta_log.hpp"
#include "data/lake/iceberg.hpp"
#include "data/lake/places.hpp"
#include "data/lake/stream_sink.hpp"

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

/// A folder in which not every file counts.
struct Keeper {
  enum class Kind { none, delta, iceberg, stream };
  Kind kind = Kind::none;
  std::string folder{};

  [[nodiscard]] const char* noun() const {
    return kind == Kind::delta     ? "Delta table"
           : kind == Kind::iceberg ? "Iceberg table"
                                   : "streaming job's _spark_metadata";
  }
};

Keeper::Kind keeper_in(Storage& storage, const std::string& folder) {
  using enum Keeper::Kind;
  if (const std::optional<LakeFormat> format = format_of_folder(storage, folder))
    return format == LakeFormat::delta ? delta : iceberg;
  try {
    if (storage.is_folder(path_below(folder, ".hoodie/")))
      throw unreadable_feature(folder, "the format of Apache Hudi");
    return is_stream_sink(storage, folder) ? stream : none;
  } catch (const Forbidden&) {
    return none;
  }
}

/// Tells the files that count from those that a table no longer holds, or does not yet.
class LiveFiles {
 public:
  explicit LiveFiles(Engine& engine) : engine_{engine} {}

  /// `folder` is canonical.
  const Keeper& keeper_around(const std::filesystem::path& folder) {
    if (const auto known = keepers_.find(folder); known != keepers_.end()) return known->second;
    Keeper keeper{keeper_in(engine_.storage_of(folder), folder), folder};
    const bool has_parent =
        is_object_url(folder.string()) ? is_object_url(folder.parent_path().string()) : folder.has_relative_path();
    if (keeper.kind == Keeper::Kind::none && has_parent) keeper = keeper_around(folder.parent_path());
    return keepers_[folder] = keeper;
  }

  bool is_live(const Keeper& keeper, const std::filesystem::path& canonical) {
    const auto [live, is_new] = live_.try_emplace(keeper.folder);
    if (keeper.kind == Keeper::Kind::stream) {
      if (is_new) live->second = committed_files(engine_.storage_of(keeper.folder), keeper.folder);
      return live->second.contains(canonical.filename());
    }
    if (is_new) {
      const LakeFormat format = keeper.kind == Keeper::Kind::delta ? LakeFormat::delta : LakeFormat::iceberg;
      const LakeSnapshot snapshot = read_snapshot(engine_, keeper.folder, format, {});
      for (const LakeFile& file : snapshot.files) {
        live->second.insert(canonical_path(file.path));
        if (!snapshot.deletions_stamp(file).empty()) thinned_.insert(canonical_path(file.path));
      }
    }
    if (thinned_.contains(canonical))
      throw Error{{canonical},
                  fmt::format("its {} has deleted rows, which this file may still hold", keeper.noun()),
                  "name the table's folder, and pick rows with time_column or where"};
    return live->second.contains(canonical);
  }

 private:
  Engine& engine_;
  std::map<std::string, Keeper> keepers_;
  std::map<std::string, std::set<std::string>> live_;  // By their keeper's folder.
  std::set<std::string> thinned_;                      // Live files of which not every row is.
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
  LiveFiles files{engine};
  std::map<std::pair<std::string, const char*>, std::size_t> dead;  // By their keeper's folder and noun.
  std::erase_if(paths, [&](const std::string& path) {
    const bool is_parquet = lower(path).ends_with(".parquet");
    if (!is_parquet && !file_stem(path).starts_with("part-")) return false;
    const std::string canonical = canonical_path(path);
    const Keeper& keeper = files.keeper_around(folder_of(canonical));
    const bool is_kept_there = keeper.kind == Keeper::Kind::stream || (is_parquet && keeper.kind != Keeper::Kind::none);
    if (!is_kept_there || files.is_live(keeper, canonical)) return false;
    ++dead[{keeper.folder, keeper.noun()}];
    return true;
  });
  for (const auto& [keeper, count] : dead)
    notices.push_back(fmt::format("{}: left out {} that this {} no longer holds, or does not yet", keeper.first,
                                  counted(count, "file"), keeper.second));
  return paths;
}

}  // namespace tidemark
