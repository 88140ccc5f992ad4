#pragma once

#include <string>

#include "core/text.hpp"

namespace tidemark {

/// The names in a folder, sorted. None if it is no folder. Throws Error if it cannot be read.
[[nodiscard]] Names names_in(const std::string& folder);

/// The path of this machine that a table's metadata means by an absolute path or a file: URI. Nothing for a relative
/// path. Throws Error for a place elsewhere.
[[nodiscard]] std::optional<std::string> local_path_of(const std::string& place, const std::string& table);

}  // namespace tidemark
