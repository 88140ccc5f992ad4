#include "data/files/file_opener.hpp"

#include <algorithm>

#include "base/address.hpp"
#include "data/storage/object_storage.hpp"
#include "data/storage/web_file.hpp"

namespace tidemark {
namespace {

constexpr std::string_view k_parquet_magic = "PAR1";

/// Hive's files have no ending. The last bytes are at hand, and the first would take a request.
bool is_parquet_object(ObjectStorage& objects, const std::string& path) {
  const std::size_t size = objects.size_of(path);
  const auto has_magic_at = [&](std::size_t offset) {
    std::string bytes(k_parquet_magic.size(), '\0');
    objects.read(path, offset, bytes);
    return bytes == k_parquet_magic;
  };
  if (size < 2 * k_parquet_magic.size()) return false;
  return lower(path).ends_with(".parquet") || (has_magic_at(size - k_parquet_magic.size()) && has_magic_at(0));
}

}  // namespace

FileOpener::FileOpener(Engine& engine, const Names& paths, ScratchFolder& scratch)
    : engine_{engine}, scratch_{scratch} {
  const Address first{paths.empty() ? "" : paths[0]};
  if (!first.is_remote_file()) return;
  if (first.is(Address::Kind::web)) {
    download(paths[0], copies_[paths[0]] = scratch.new_file_name(), engine.options().timeout);
    return;
  }
  ObjectStorage& objects = engine.objects();
  objects.expect_reads(paths);
  Names texts = paths;
  std::erase_if(texts, [&](const std::string& path) { return is_parquet_object(objects, path); });
  const Names copies = objects.fetch(texts, scratch);
  for (std::size_t i = 0; i < texts.size(); ++i) copies_[texts[i]] = copies[i];
}

PlainFile FileOpener::open(const std::string& path, const std::string& encoding,
                           std::optional<std::size_t> limit_mb) const {
  if (!Address{path}.is_remote_file()) return open_plain(path, encoding, scratch_, limit_mb);
  if (const auto copy = copies_.find(path); copy != copies_.end())
    return open_copy(without_secrets(path), copy->second, encoding, scratch_, limit_mb);
  const std::size_t size = engine_.objects().size_of(path);
  return {.name = path,
          .path = path,
          .head = std::string{k_parquet_magic},
          .tail = {},
          .whole = size <= k_head_bytes,
          .size = size};
}

}  // namespace tidemark
