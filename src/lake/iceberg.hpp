#pragma once

#include "lake/snapshot.hpp"

namespace tidemark {

/// Whether it is a table's folder, or one of its metadata files.
[[nodiscard]] bool is_iceberg_table(const std::string& path);
/// The snapshot with that id, or the current one if that is empty. Throws Error.
[[nodiscard]] LakeSnapshot read_iceberg(const std::string& path, const std::string& id);

}  // namespace tidemark
