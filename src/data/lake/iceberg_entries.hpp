#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/node.hpp"
#include "data/lake/iceberg_bounds.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// What a snapshot says of one of its manifests.
struct IcebergManifest {
  std::string path;
  std::optional<double> live_files{};
  Node spec_id{};
  double sequence = 0;  ///< That of each entry that has none of its own.
};

/// Sorts the live entries of a snapshot's manifests into its data files and what deletes from them.
class IcebergEntries {
 public:
  /// Gives the place of a path that the metadata has.
  using Locator = std::function<std::string(const std::string&)>;

  IcebergEntries(const Node& metadata, std::string table, LakeSnapshot empty, const std::string& bounded_column,
                 Locator locate);

  /// Throws Error.
  void read(const IcebergManifest& manifest, const std::string& copy);
  [[nodiscard]] LakeSnapshot snapshot() &&;

 private:
  void add(const IcebergManifest& manifest, const Node& entry);
  [[nodiscard]] const Node& partition_spec(const Node& id) const;
  [[nodiscard]] std::int64_t partition_number(const Node& spec, const Node& values);

  const Node& metadata_;
  std::string table_;
  LakeSnapshot snapshot_;
  IcebergBounds bounds_;
  Locator locate_;
  std::map<std::pair<const Node*, Names>, std::int64_t> partitions_;
  std::map<std::string, DeletionVector> vectors_;  // By the written paths of their data files.
};

}  // namespace tidemark
