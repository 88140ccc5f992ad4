#pragma once

#include <optional>
#include <string>

#include "base/file_version.hpp"
#include "base/files.hpp"

namespace tidemark {

constexpr std::size_t k_head_bytes = 1 << 20;
constexpr std::string_view k_zip_magic = "PK\x03\x04";

/// A data file as UTF-8 bytes in a regular file, which can be read more than once and from both ends.
struct PlainFile {
  std::string name;    ///< What the user calls it.
  std::string path;    ///< The file itself, or a copy in the scratch folder.
  std::string head;    ///< Its first bytes, without a byte-order mark.
  std::string tail;    ///< Its last bytes.
  bool whole = false;  ///< Whether `head` is all of it.
  std::size_t size = 0;
  std::optional<FileVersion> version{};  ///< Nothing for a copy, which cannot change.
};

/// Copies what is compressed, piped or in another encoding. Inflating here rather than in DuckDB is what notices a gzip
/// file that is cut short. Throws Error, also as soon as the plain bytes pass the limit.
[[nodiscard]] PlainFile open_plain(const std::string& path, const std::string& encoding, ScratchFolder& scratch,
                                   std::optional<std::size_t> limit_mb = {});

/// The same for a copy of what the user calls `name`.
[[nodiscard]] PlainFile open_copy(const std::string& name, const std::string& copy, const std::string& encoding,
                                  ScratchFolder& scratch, std::optional<std::size_t> limit_mb = {});

[[nodiscard]] bool is_encoding(const std::string& name);

}  // namespace tidemark
