#pragma once

#include "data/lake/snapshot.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {

[[nodiscard]] bool is_iceberg_table(Storage& storage, const std::string& folder);
[[nodiscard]] bool is_iceberg_metadata(Storage& storage, const std::string& path);
/// Throws Error.
[[nodiscard]] LakeSnapshot read_iceberg(Storage& storage, const std::string& path, const SnapshotRequest& request);

}  // namespace tidemark
