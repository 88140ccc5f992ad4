#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/interrupt.hpp"

namespace tidemark {

/// In place of a path.
constexpr std::string_view k_standard_input = "-";

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_{number} {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// Throws Error for the system call that has just failed on `path`.
[[noreturn]] void throw_system_error(const std::string& path, const std::string& action);

/// `path` is for the Error that it may throw.
void write_all(const Descriptor& file, std::string_view content, const std::string& path);

[[nodiscard]] bool file_exists(const std::string& path);
/// Throws Error if the file cannot be read or is larger than `limit_mb` megabytes.
[[nodiscard]] std::string read_file(const std::string& path, std::size_t limit_mb);
/// The descriptor of standard output or error, if the path is another name for it, as /dev/stdout is.
[[nodiscard]] std::optional<int> standard_stream_at(const std::string& path);

/// Readers see the old content or the new, also after a crash. A link is followed, and the permissions
/// and, where that is allowed, the owner are kept. A standard stream is added to.
void replace_file(const std::string& path, std::string_view content);
/// For the output of an earlier run, which must not pass for this one's. Where its folder does not let it go, or a link
/// leads to it, it is emptied. What is no regular file stays. Throws Error.
void empty_or_remove(const std::string& path);
/// `path` as seen from the folder that holds `file`.
[[nodiscard]] std::string beside(const std::string& file, const std::string& path);
/// Up to `count` bytes. Empty for what is no regular file, since a pipe must not lose its first bytes.
[[nodiscard]] std::string file_head(const std::string& path, std::size_t count);
/// Empty for a bare name.
[[nodiscard]] std::string folder_of(const std::string& file);
/// One spelling for all the names of a file, which need not exist.
[[nodiscard]] std::string canonical_path(const std::string& path);
[[nodiscard]] std::string file_stem(const std::string& path);

[[nodiscard]] bool is_glob(std::string_view path);
/// The glob that matches only this path.
[[nodiscard]] std::string escape_glob(std::string_view path);
[[nodiscard]] std::string unescape_glob(std::string_view glob);

/// A private temporary folder, made on first use and removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::string& path();
  [[nodiscard]] std::string new_file_name();

 private:
  void remove() const;

  std::string path_;
  std::optional<Descriptor> lock_;
  std::size_t files_ = 0;
  std::optional<OnInterrupt> interrupt_;  // Copies of private data must not stay behind.
};

}  // namespace tidemark
