#pragma once

#include <map>

#include "data/engine/engine.hpp"
#include "data/files/plain_file.hpp"

namespace tidemark {

/// Opens data files wherever they lie. Text is read several times and from both ends, so it is fetched once, whole.
/// Parquet stays on S3, from where a statement takes only the columns that it needs.
class FileOpener {
 public:
  /// `paths` are all of one storage, or one URL of the web. Throws Error.
  FileOpener(Engine& engine, const Names& paths, ScratchFolder& scratch);

  /// As `open_plain`, for one of the paths.
  [[nodiscard]] PlainFile open(const std::string& path, const std::string& encoding,
                               std::optional<std::size_t> limit_mb = {}) const;

 private:
  Engine& engine_;
  ScratchFolder& scratch_;
  std::map<std::string, std::string> copies_;
};

}  // namespace tidemark
