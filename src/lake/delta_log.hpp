#pragma once

#include "engine/engine.hpp"
#include "lake/snapshot.hpp"

namespace tidemark {

[[nodiscard]] bool is_delta_table(const std::string& folder);
/// Replays the log up to `version`, or to its end if that is empty. Throws Error.
[[nodiscard]] LakeSnapshot read_delta_log(Engine& engine, const std::string& folder, const std::string& version);

}  // namespace tidemark
