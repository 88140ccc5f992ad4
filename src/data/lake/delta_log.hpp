#pragma once

#include "data/engine/engine.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

[[nodiscard]] bool is_delta_table(Storage& storage, const std::string& folder);
/// Replays the log up to the version. Throws Error.
[[nodiscard]] LakeSnapshot read_delta_log(Engine& engine, const std::string& folder, const SnapshotRequest& request);

}  // namespace tidemark
