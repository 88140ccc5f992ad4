#include "data/files/plain_file.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <memory>
#include <utility>

#include "data/files/zstd_file.hpp"
#include "data/storage/storage.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_block = 1 << 18;
constexpr std::size_t k_tail_bytes = 1 << 16;

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Converter open_converter(const std::string& encoding) {
  iconv_t handle = ::iconv_open("UTF-8", encoding.c_str());
  return {reinterpret_cast<std::intptr_t>(handle) == -1 ? nullptr : handle, ::iconv_close};
}

/// Takes from `pending` what makes whole characters.
std::string convert(const Converter& converter, std::string& pending, const std::string& name) {
  std::string result(pending.size() * 4 + 16, '\0');
  char* in = pending.data();
  char* out = result.data();
  std::size_t in_left = pending.size();
  std::size_t out_left = result.size();
  if (::iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != EINVAL) {
    throw Error{{name}, "the file is not in the encoding that was given"};
  }
  pending.erase(0, pending.size() - in_left);
  result.resize(result.size() - out_left);
  return result;
}

void check_size(const PlainFile& file, std::size_t bytes, std::optional<std::size_t> limit_mb) {
  if (limit_mb && bytes > *limit_mb << 20U)
    throw Error{{file.name}, "the file is larger than the limit of " + std::to_string(*limit_mb) + " MB", "split it"};
}

void copy_plain(const Descriptor& input, const PlainFile& file, const std::string& encoding,
                std::optional<std::size_t> limit_mb) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream{::gzdopen(::dup(input.number()), "rb"), ::gzclose};
  if (!stream) throw_system_error(file.name, "read");
  const Converter converter = encoding.empty() ? Converter{nullptr, ::iconv_close} : open_converter(encoding);
  std::ofstream output{file.path, std::ios::binary};
  std::string block(k_block, '\0');
  std::string pending;
  for (int count = 0; (count = ::gzread(stream.get(), block.data(), k_block)) > 0 && output;) {
    check_size(file, static_cast<std::size_t>(::gztell(stream.get())), limit_mb);
    pending.append(block, 0, static_cast<std::size_t>(count));
    output << (converter ? convert(converter, pending, file.name) : std::exchange(pending, {}));
  }
  if (!output.flush()) throw_system_error(file.path, "write");
  int state = Z_OK;
  ::gzerror(stream.get(), &state);
  if (state == Z_ERRNO) throw_system_error(file.name, "read");
  if (state != Z_OK || !pending.empty()) {
    throw Error{{file.name},
                state == Z_DATA_ERROR ? "the gzip file is damaged" : "the file is cut short",
                "fetch or export it again"};
  }
}

std::string read_at(const Descriptor& file, std::size_t offset, std::size_t count, const std::string& name) {
  std::string bytes(count, '\0');
  const ssize_t got = ::pread(file.number(), bytes.data(), count, static_cast<off_t>(offset));
  if (got < 0) throw_system_error(name, "read");
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

PlainFile open_zstd(const PlainFile& packed, const std::string& encoding, ScratchFolder& scratch,
                    std::optional<std::size_t> limit_mb) {
  const std::string copy = scratch.new_file_name();
  unpack_zstd(packed.path, packed.name, copy, [&](std::size_t bytes) { check_size(packed, bytes, limit_mb); });
  if (packed.version) packed.version->require_current();
  if (is_zstd(file_head(copy, 4))) throw Error{{packed.name}, "the file is compressed twice", "unpack it once"};
  return open_copy(packed.name, copy, encoding, scratch, limit_mb);
}

}  // namespace

PlainFile open_copy(const std::string& name, const std::string& copy, const std::string& encoding,
                    ScratchFolder& scratch, std::optional<std::size_t> limit_mb) {
  try {
    PlainFile file = open_plain(copy, encoding, scratch, limit_mb);
    file.name = name;
    file.version.reset();
    return file;
  } catch (const Error& problem) {
    throw Error{{name}, problem.what(), problem.hint};
  }
}

bool is_encoding(const std::string& name) { return !name.empty() && open_converter(name) != nullptr; }

PlainFile open_plain(const std::string& path, const std::string& encoding, ScratchFolder& scratch,
                     std::optional<std::size_t> limit_mb) {
  const bool piped = path == "-";
  PlainFile file{piped ? "standard input" : path, path, {}, {}};
  const Descriptor input{piped ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (input.number() < 0 && errno == ENOENT)
    throw NothingThere{{path}, "cannot read it: No such file or directory", "check the path"};
  struct stat status {};
  if (input.number() < 0 || ::fstat(input.number(), &status) != 0) throw_system_error(file.name, "read");
  if (S_ISDIR(status.st_mode)) throw Error{{path}, "this is a folder", "name one of its files"};
  const bool regular = !piped && S_ISREG(status.st_mode);
  if (regular) file.version.emplace(path, input.number());
  const std::string magic = regular ? read_at(input, 0, 4, file.name) : "";
  const bool is_binary = magic == "PAR1" || magic == k_zip_magic || is_zstd(magic);
  if (!regular && !encoding.empty()) {  // Only a copy tells whether it is text yet.
    file.path = scratch.new_file_name();
    copy_plain(input, file, "", limit_mb);
    return open_copy(file.name, file.path, encoding, scratch, limit_mb);
  }
  if (!regular || magic.starts_with("\x1f\x8b") || (!encoding.empty() && !is_binary)) {
    file.path = scratch.new_file_name();
    copy_plain(input, file, encoding, limit_mb);
    if (const auto copied = std::exchange(file.version, std::nullopt)) copied->require_current();
  }
  const Descriptor plain{::open(file.path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (plain.number() < 0 || ::fstat(plain.number(), &status) != 0) throw_system_error(file.name, "read");
  const auto size = static_cast<std::size_t>(status.st_size);
  check_size(file, size, limit_mb);
  if (is_zstd(read_at(plain, 0, 4, file.name))) return open_zstd(file, encoding, scratch, limit_mb);
  file.head = read_at(plain, 0, std::min(size, k_head_bytes), file.name);
  file.tail = read_at(plain, size - std::min(size, k_tail_bytes), std::min(size, k_tail_bytes), file.name);
  file.size = size;
  file.whole = size <= k_head_bytes;
  if (file.head.starts_with("\xEF\xBB\xBF")) file.head.erase(0, 3);
  return file;
}

}  // namespace tidemark
