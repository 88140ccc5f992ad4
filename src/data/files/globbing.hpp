#pragma once

#include "base/text.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {

/// The files that match, in the order of their bytes. `**` is any number of folders, and links are followed. A wildcard
/// passes over what jobs keep beside their data: names that start with a dot, and with an underscore those of folders
/// and of files without an ending, such as _temporary and _SUCCESS. Throws Error for a folder that cannot be read.
[[nodiscard]] Names expand_globs(Storage& storage, const Names& patterns);

}  // namespace tidemark
