#pragma once

#include <string>

#include "base/text.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {

struct MetadataFile {
  std::string name;  ///< For messages.
  std::string copy;  ///< A path of this machine.
};

/// The names in a folder, sorted. None if it is no folder. Throws Error if it cannot be read.
[[nodiscard]] Names names_in(Storage& storage, const std::string& folder);

[[nodiscard]] std::string path_below(const std::string& folder, const std::string& name);

/// The path that a table's metadata means by an absolute path or a URI. Nothing for a relative path. Throws Error for a
/// place in another storage than the table's, so that a table on S3 cannot have a file of this machine read.
[[nodiscard]] std::optional<std::string> absolute_place(const std::string& place, const std::string& table);

/// Throws Error if it is missing.
[[nodiscard]] FileFacts facts_of_table_file(Storage& storage, const std::string& path);

}  // namespace tidemark
