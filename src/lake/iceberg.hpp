#pragma once

#include "lake/snapshot.hpp"
#include "storage/storage.hpp"

namespace tidemark {

/// Whether it is a table's folder, or one of its metadata files.
[[nodiscard]] bool is_iceberg_table(Storage& storage, const std::string& path);
/// Throws Error.
[[nodiscard]] LakeSnapshot read_iceberg(Storage& storage, const std::string& path, const SnapshotRequest& request);

}  // namespace tidemark
