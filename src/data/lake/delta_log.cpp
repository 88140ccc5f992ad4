#include "data/lake/delta_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/files.hpp"
#include "base/json.hpp"
#include "data/database/sql.hpp"
#include "data/lake/column_types.hpp"
#include "data/lake/deleted_rows.hpp"
#include "data/lake/delta_files.hpp"
#include "data/lake/places.hpp"
#include "data/storage/http.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_commit_limit_mb = 1024;
constexpr double k_newest_reader_version = 3;

/// Statistics are only hints, so unsound ones are none.
std::optional<LakeBounds> bounds_in(const std::string& written, const std::string& column) {
  try {
    const Node stats = parse_json(written);
    for (const auto& [name, least] : stats["minValues"].map()) {
      const Node& most = stats["maxValues"][name];
      if (lower(name) == lower(column) && least.is_text() && most.is_text() && stats["nullCount"][name] == 0)
        return LakeBounds{least.text(), most.text()};
    }
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

struct AddedFile {
  LakeFile file;
  Node vector;        ///< Its deletion vector, as the log has it.
  std::string stats;  ///< Only where bounds are wanted.
};

/// With its path, this is what an action is about.
Node vector_identity(const Node& vector) {
  return Node::List{vector["storageType"], vector["pathOrInlineDv"], vector["offset"]};
}

std::size_t stated_size(const Node& size) {
  return static_cast<std::size_t>(std::clamp(size.number(), 0.0, k_exact_limit));
}

/// The log has any folder that it is in, and then its UUID in Z85.
std::string vector_file_name(const std::string& written) {
  const std::size_t folder = written.size() - std::min<std::size_t>(written.size(), 20);
  std::string id;
  for (const char byte : from_z85(written.substr(folder))) {
    if (id.size() == 8 || id.size() == 13 || id.size() == 18 || id.size() == 23) id += '-';
    id += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return fmt::format("{}{}deletion_vector_{}.bin", written.substr(0, folder), folder > 0 ? "/" : "", id);
}

const std::string& physical_name(const LakeColumn& column) {
  return column.names_without_id.empty() ? column.name : column.names_without_id[0];
}

class DeltaReplay {
 public:
  DeltaReplay(Engine& engine, std::string folder, std::string bounded_column)
      : engine_{engine}, folder_{std::move(folder)}, bounded_column_{std::move(bounded_column)} {}

  /// `names` are from _delta_log on.
  void read_all(const Names& names) {
    Names paths;
    for (const std::string& name : names) paths.push_back(path_below(folder_, "_delta_log/" + name));
    ScratchFolder scratch;
    const Names copies = engine_.storage_of(folder_).fetch(paths, scratch);
    for (std::size_t i = 0; i < names.size(); ++i) read(names[i], {paths[i], copies[i]});
  }

  /// A checkpoint holds the same actions as a commit does.
  void read(const std::string& name, const MetadataFile& file) {
    std::vector<AddedFile> added;  // They count after the removals, whatever the order of the lines.
    Names sidecars;
    const auto take = [&](std::string_view line) {
      const Node action = parse_json(line, file.name);
      if (action["protocol"].is_map()) protocol_ = action["protocol"];
      if (action["metaData"].is_map()) metadata_ = action["metaData"];
      if (action["remove"].is_map()) remove(action["remove"]);
      if (action["add"].is_map()) added.push_back(file_of(action["add"]));
      if (action["sidecar"].is_map())
        sidecars.push_back("_sidecars/" +
                           percent_decoded(std::filesystem::path{action["sidecar"]["path"].text()}.filename()));
    };
    if (name.ends_with(".json")) {
      for (const std::string& line : split(read_file(file.copy, k_commit_limit_mb), '\n')) {
        if (!trim(line).empty()) take(line);
      }
    } else {
      read_parquet(file, take);
    }
    for (const AddedFile& one : added) live_.insert_or_assign(one.file.path, one);
    if (!name.starts_with("_sidecars/")) read_all(sidecars);
  }

  [[nodiscard]] LakeSnapshot snapshot() && {
    if (protocol_.is_null() || metadata_.is_null()) throw Error{{}, "its log has no protocol, or no schema"};
    require_readable();
    LakeSnapshot snapshot;
    const Node schema = parse_json(metadata_["schemaString"].text());
    const Node::List& partitions = metadata_["partitionColumns"].list();
    for (const Node& field : schema["fields"].list()) {
      LakeColumn& column = snapshot.columns.emplace_back(lake_column(field, schema_style(), folder_));
      column.is_in_log =
          std::ranges::any_of(partitions, [&](const Node& one) { return lower(one.text()) == lower(column.name); });
    }
    for (auto& [path, live] : live_) snapshot.files.push_back(complete(std::move(live), snapshot.columns));
    return snapshot;
  }

 private:
  void read_parquet(const MetadataFile& file, const std::function<void(std::string_view)>& take) {
    try {
      engine_.stream(
          fmt::format(
              "SELECT CAST(to_json(action) AS VARCHAR) FROM read_parquet({}, hive_partitioning = false) AS action",
              sql_text(escape_glob(canonical_path(file.copy)))),
          [&](const RowView& row) { take(row.text(0).value_or("{}")); });
    } catch (const QueryError& failure) {
      throw Error{
          {file.name}, std::string{"cannot read this checkpoint: "} + failure.what(), "it may be damaged or cut short"};
    }
  }

  /// A checkpoint also has the removal of a live file's earlier vector.
  void remove(const Node& action) {
    const auto live = live_.find(path_of(action["path"].text()));
    if (live != live_.end() && vector_identity(live->second.vector) == vector_identity(action["deletionVector"]))
      live_.erase(live);
  }

  [[nodiscard]] std::string path_of(const std::string& written) const {
    const std::optional<std::string> absolute = absolute_place(written, folder_);
    return absolute ? percent_decoded(*absolute) : path_below(folder_, percent_decoded(written));
  }

  [[nodiscard]] AddedFile file_of(const Node& add) const {
    LakeFile file{path_of(add["path"].text()),
                  static_cast<std::int64_t>(std::clamp(add["size"].number(), 0.0, k_exact_limit))};
    for (const auto& [column, value] : add["partitionValues"].map()) {
      if (value.is_text() && !value.text().empty()) file.partition[lower(column)] = value.text();
    }

    const bool wants_stats = !bounded_column_.empty() && add["stats"].is_text();
    return {std::move(file), add["deletionVector"], wants_stats ? add["stats"].text() : ""};
  }

  /// An action names columns as the files do, which only the schema can tell.
  [[nodiscard]] LakeFile complete(AddedFile added, const std::vector<LakeColumn>& columns) const {
    LakeFile& file = added.file;
    const auto partition = std::exchange(file.partition, {});
    for (const LakeColumn& column : columns) {
      if (const auto value = column.is_in_log ? partition.find(lower(physical_name(column))) : partition.end();
          value != partition.end())
        file.partition[lower(column.name)] = value->second;
      if (!added.stats.empty() && lower(column.name) == lower(bounded_column_))
        file.bounds = bounds_in(added.stats, physical_name(column));
    }
    if (added.vector.is_map()) file.deletion_vector = vector_of(added.vector);
    return std::move(file);
  }

  [[nodiscard]] DeletionVector vector_of(const Node& written) const {
    const std::string& storage = written["storageType"].text();
    const std::string& place = written["pathOrInlineDv"].text();
    const double rows = written["cardinality"].number();
    if (storage == "i") return {.bitmap = from_z85(place).substr(0, stated_size(written["sizeInBytes"])), .rows = rows};
    if (storage != "u" && storage != "p")
      throw unreadable_feature(folder_, "deletion vectors of the kind " + excerpt(storage));
    // Such a file begins with one byte for its version.
    return {.path = path_of(storage == "u" ? vector_file_name(place) : place),
            .offset = written["offset"].is_null() ? 1 : stated_size(written["offset"]),
            .rows = rows};
  }

  [[nodiscard]] SchemaStyle schema_style() const {
    const Node& written = metadata_["configuration"]["delta.columnMapping.mode"];
    const std::string mode = written.is_text() ? lower(written.text()) : "none";
    if (mode == "none") return SchemaStyle::delta;
    if (mode != "name" && mode != "id") throw unreadable_feature(folder_, "column mapping by " + excerpt(mode));
    return mode == "id" ? SchemaStyle::delta_by_id : SchemaStyle::delta_by_physical_name;
  }

  void require_readable() const {
    const double version = protocol_["minReaderVersion"].number();
    if (version > k_newest_reader_version)
      throw unreadable_feature(folder_, "version " + exact_number(version) + " of Delta's protocol");
    // The first five only allow something. Whether the table uses it shows in its settings, files and types.
    const Names known{
        "columnMapping", "deletionVectors", "variantType",          "variantType-preview", "variantShredding-preview",
        "timestampNtz",  "typeWidening",    "typeWidening-preview", "v2Checkpoint",        "vacuumProtocolCheck"};
    for (const Node& feature : protocol_["readerFeatures"].list()) {
      if (!is_one_of(feature.text(), known))
        throw unreadable_feature(folder_, "the feature " + excerpt(feature.text()));
    }
  }

  Engine& engine_;
  std::string folder_;
  std::string bounded_column_;
  Node protocol_;
  Node metadata_;
  std::map<std::string, AddedFile> live_;
};

std::optional<std::int64_t> parse_version(const std::string& text, const std::string& folder) {
  if (text.empty()) return std::nullopt;
  std::int64_t version = -1;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), version);
  if (version < 0 || end != text.data() + text.size())
    throw Error{{folder}, "the table has no version " + excerpt(text), "a Delta table's versions count from 0"};
  return version;
}

}  // namespace

bool is_delta_table(Storage& storage, const std::string& folder) {
  return storage.is_folder(path_below(folder, "_delta_log/"));
}

LakeSnapshot read_delta_log(Engine& engine, const std::string& folder, const SnapshotRequest& request) {
  const DeltaFiles files = files_of_version(names_in(engine.storage_of(folder), path_below(folder, "_delta_log")),
                                            parse_version(request.version, folder), folder);
  DeltaReplay replay{engine, folder, request.bounded_column};
  replay.read_all(files.checkpoint);
  replay.read_all(files.commits);
  return std::move(replay).snapshot();
}

}  // namespace tidemark
