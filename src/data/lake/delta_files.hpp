#pragma once

#include <cstdint>
#include <optional>

#include "base/text.hpp"

namespace tidemark {

/// The files of a Delta table's log that make up one version, in the order in which they are read.
struct DeltaFiles {
  Names checkpoint{};  ///< Its parts. None if the commits start at version 0.
  Names commits{};
};

/// `names` are those in _delta_log. Without `version` it is the newest. Throws Error if the log has a gap.
[[nodiscard]] DeltaFiles files_of_version(const Names& names, std::optional<std::int64_t> version,
                                          const std::string& table);

}  // namespace tidemark
