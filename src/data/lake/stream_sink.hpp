#pragma once

#include <set>
#include <string>

#include "data/storage/storage.hpp"

namespace tidemark {

/// Whether a streaming job of Spark's writes into the folder. Its tasks that failed leave files there too.
[[nodiscard]] bool is_stream_sink(Storage& storage, const std::string& folder);
/// The names, without their folders, of the files that it has committed. Throws Error.
[[nodiscard]] std::set<std::string> committed_files(Storage& storage, const std::string& folder);

}  // namespace tidemark
