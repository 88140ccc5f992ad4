#pragma once

#include "data/engine/engine.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// The format of the table whose folder or metadata file this is, if it is one.
[[nodiscard]] std::optional<LakeFormat> lake_format_of(Engine& engine, const std::string& path);

/// Throws Error.
[[nodiscard]] LakeSnapshot read_snapshot(Engine& engine, const std::string& path, LakeFormat format,
                                         const SnapshotRequest& request);

/// Leaves out those files in the folder of a table or a streaming job that are no part of its newest version, with a
/// notice. Throws Error if such a table cannot be read.
[[nodiscard]] Names without_dead_files(Engine& engine, Names paths, Names& notices);

}  // namespace tidemark
