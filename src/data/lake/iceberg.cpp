#include "data/lake/iceberg.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>

#include "base/files.hpp"
#include "base/json.hpp"
#include "data/lake/avro_file.hpp"
#include "data/lake/iceberg_entries.hpp"
#include "data/lake/iceberg_schema.hpp"
#include "data/lake/places.hpp"

namespace tidemark {
namespace {

constexpr double k_newest_format_version = 3;
constexpr std::size_t k_metadata_limit_mb = 256;

bool is_metadata_file(std::string_view name) {
  return name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz");
}

/// It may be compressed.
Node read_metadata(Storage& storage, const std::string& path) {
  ScratchFolder scratch;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file{::gzopen(storage.fetch({path}, scratch)[0].c_str(), "rbe"),
                                                        ::gzclose};
  if (!file) throw_system_error(path, "read");
  std::string text;
  std::string block(1 << 16, '\0');
  for (int count = 0; (count = ::gzread(file.get(), block.data(), static_cast<unsigned>(block.size()))) > 0;) {
    text.append(block, 0, static_cast<std::size_t>(count));
    if (text.size() > k_metadata_limit_mb << 20U)
      throw Error{{path},
                  fmt::format("the file is larger than the limit of {} MB", k_metadata_limit_mb),
                  "expire old snapshots"};
  }
  return parse_json(text, path, WideIntegers::as_text);
}

Error unknown_metadata(const std::string& folder, const Names& candidates) {
  return {{folder},
          "only its catalog knows which is the table's current metadata: " + join(candidates, " or "),
          "name that file instead of the folder"};
}

/// A catalog knows which file is current. Without one it is that of the highest number, as in v3 or 00003-UUID.
Node newest_metadata(Storage& storage, const std::string& folder) {
  std::map<double, Names> by_number;
  for (const std::string& name : names_in(storage, path_below(folder, "metadata"))) {
    const std::size_t start = name.starts_with('v') ? 1 : 0;
    const std::optional<double> number =
        parse_number(name.substr(start, name.find_first_not_of("0123456789", start) - start));
    if (is_metadata_file(name) && !name.starts_with('.')) by_number[number.value_or(-1)].push_back(name);
  }
  const Names newest = by_number.empty() ? Names{} : by_number.rbegin()->second;
  if (newest.size() != 1) throw unknown_metadata(folder, newest);
  const auto read = [&](const std::string& name) {
    return read_metadata(storage, path_below(folder, "metadata/" + name));
  };
  Node metadata = read(newest[0]);
  // A table that is made again in the folder of a dropped one counts from the start, so it would have the lowest
  // number.
  std::set<std::string> own{newest[0]};
  for (const Node& earlier : metadata["metadata-log"].list())
    own.insert(std::filesystem::path{earlier["metadata-file"].text()}.filename());
  for (const auto& [number, names] : by_number) {
    if (names.size() == 1 && number != by_number.begin()->first) continue;
    for (const std::string& name : names) {
      if (!own.contains(name) && read(name)["table-uuid"] != metadata["table-uuid"])
        throw unknown_metadata(folder, {newest[0], name + ", which is another table's"});
    }
  }
  return metadata;
}

/// An id has 64 bits, so a long one was read as text.
std::string id_text(const Node& id) { return id.is_number() ? fmt::format("{:.0f}", id.number()) : id.text(); }

class IcebergTable {
 public:
  IcebergTable(Storage& storage, const std::string& path)
      : storage_{storage},
        name_{path},
        folder_{is_metadata_file(path)
                    ? std::string{std::filesystem::path{canonical_path(path)}.parent_path().parent_path()}
                    : path},
        metadata_{is_metadata_file(path) ? read_metadata(storage, path) : newest_metadata(storage, path)} {
    // Metadata may be kept anywhere, and then says nothing of where its table lies.
    if (is_metadata_file(path) && !has_snapshots_in_folder())
      folder_ = absolute_place(metadata_["location"].text(), name_).value_or(folder_);
    if (const double version = metadata_["format-version"].number(); version > k_newest_format_version)
      throw unreadable_feature(name_, "version " + exact_number(version) + " of Iceberg's format");
  }

  [[nodiscard]] LakeSnapshot snapshot(const SnapshotRequest& request) const {
    const std::string& id = request.version;
    const Node& current = metadata_["current-snapshot-id"];
    if (id.empty() && (current.is_null() || current == -1)) return {iceberg_columns(metadata_, {}, name_)};
    const Node& chosen = find_snapshot(id.empty() ? id_text(current) : id);
    // The current snapshot is seen with the current schema, which may have changed since.
    IcebergEntries entries{metadata_,
                           name_,
                           {iceberg_columns(metadata_, id.empty() ? Node{} : chosen["schema-id"], name_)},
                           request.bounded_column,
                           [this](const std::string& place) { return locate(place); }};
    const std::vector<Manifest> manifests = manifests_of(chosen);
    Names paths;
    for (const Manifest& manifest : manifests) paths.push_back(manifest.path);
    ScratchFolder scratch;
    const Names copies = storage_.fetch(paths, scratch);
    for (std::size_t i = 0; i < copies.size(); ++i) entries.read(manifests[i], copies[i]);
    return std::move(entries).snapshot();
  }

 private:
  using Manifest = IcebergManifest;

  [[nodiscard]] bool has_snapshots_in_folder() const {
    const Node::List& snapshots = metadata_["snapshots"].list();
    if (snapshots.empty() || !snapshots.back()["manifest-list"].is_text()) return true;
    const std::string list = locate(snapshots.back()["manifest-list"].text());
    return list.starts_with(path_below(folder_, "")) && storage_.find(list);
  }

  [[nodiscard]] const Node& find_snapshot(const std::string& id) const {
    Names known;
    for (const Node& snapshot : metadata_["snapshots"].list()) {
      if (known.emplace_back(id_text(snapshot["snapshot-id"])) == id) return snapshot;
    }
    known.erase(known.begin(), known.end() - std::min<std::ptrdiff_t>(std::ssize(known), 5));
    throw Error{
        {name_}, "the table has no snapshot " + excerpt(id), known.empty() ? "" : "its last are " + join(known, ", ")};
  }

  /// Metadata has whole paths, which still name the old place of a table that was copied.
  [[nodiscard]] std::string locate(const std::string& place) const {
    const auto without_scheme = [](std::string_view path) {
      if (const std::size_t colon = path.find(":/"); colon != std::string_view::npos) path.remove_prefix(colon + 1);
      path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
      return std::string{path.substr(0, path.find_last_not_of('/') + 1)};
    };
    const std::string home = without_scheme(metadata_["location"].text()) + "/";
    if (const std::string path = without_scheme(place); path.starts_with(home))
      return path_below(folder_, without_scheme(path.substr(home.size())));
    return absolute_place(place, name_).value_or(path_below(folder_, place));
  }

  [[nodiscard]] std::vector<Manifest> manifests_of(const Node& snapshot) const {
    std::vector<Manifest> manifests;
    for (const Node& path : snapshot["manifests"].list()) manifests.push_back({locate(path.text())});
    if (!manifests.empty()) return manifests;
    const std::string list = locate(snapshot["manifest-list"].text());
    ScratchFolder scratch;
    read_avro({list, storage_.fetch({list}, scratch)[0]},
              {"manifest_path", "added_files_count", "existing_files_count", "partition_spec_id", "sequence_number"},
              [&](const Node& entry) {
                Manifest& manifest = manifests.emplace_back(Manifest{locate(entry["manifest_path"].text())});
                manifest.spec_id = entry["partition_spec_id"];
                manifest.sequence = entry["sequence_number"].number_or(0);
                if (entry["added_files_count"].is_number() && entry["existing_files_count"].is_number())
                  manifest.live_files = entry["added_files_count"].number() + entry["existing_files_count"].number();
              });
    return manifests;
  }

  Storage& storage_;
  std::string name_;
  std::string folder_;
  Node metadata_;
};

}  // namespace

bool is_iceberg_table(Storage& storage, const std::string& folder) {
  return std::ranges::any_of(names_in(storage, path_below(folder, "metadata")), is_metadata_file);
}

bool is_iceberg_metadata(Storage& storage, const std::string& path) {
  if (!is_metadata_file(path) || !storage.find(path)) return false;
  ScratchFolder scratch;
  const std::string head = file_head(storage.fetch({path}, scratch)[0], 1 << 16);
  return contains(head, "\"format-version\"") || contains(head, "\"table-uuid\"") || head.starts_with("\x1f\x8b");
}

LakeSnapshot read_iceberg(Storage& storage, const std::string& path, const SnapshotRequest& request) {
  return IcebergTable{storage, path}.snapshot(request);
}

}  // namespace tidemark
