#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "base/address.hpp"
#include "base/draft_file.hpp"
#include "base/leftovers.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

namespace fs = std::filesystem;

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void throw_system_error(const std::string& path, const std::string& action) {
  const int code = errno;
  const char* hint = code == ENOENT                    ? "check the path"
                     : code == EACCES || code == EROFS ? "check the permissions of the file and its folder"
                     : code == ENOSPC                  ? "free some disk space and run again"
                                                       : "";
  throw Error{{path}, fmt::format("cannot {} it: {}", action, std::generic_category().message(code)), hint};
}

void write_all(const Descriptor& file, std::string_view content, const std::string& path) {
  while (!content.empty()) {
    const ssize_t written = ::write(file.number(), content.data(), content.size());
    if (written < 0) throw_system_error(path, "write");
    content.remove_prefix(static_cast<std::size_t>(written));
  }
}

bool file_exists(const std::string& path) {
  std::error_code problem;
  // What cannot be looked at counts as there, so that opening it reports the real cause.
  return fs::exists(path, problem) || (problem && problem != std::errc::filename_too_long);
}

std::string read_file(const std::string& path, std::size_t limit_mb) {
  const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status {};
  if (file.number() < 0 || ::fstat(file.number(), &status) != 0) throw_system_error(path, "read");
  std::string content;
  std::array<char, 1 << 16> block{};
  while (std::max(content.size(), static_cast<std::size_t>(status.st_size)) <= limit_mb << 20U) {
    const ssize_t count = ::read(file.number(), block.data(), block.size());
    if (count < 0) throw_system_error(path, "read");
    if (count == 0) return content;
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  throw Error{{path}, fmt::format("the file is larger than the limit of {} MB", limit_mb)};
}

std::optional<int> standard_stream_at(const std::string& path) {
  struct stat named {};
  if (::stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open {};
    if (::fstat(stream, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) return stream;
  }
  return std::nullopt;
}

void replace_file(const std::string& path, std::string_view content) {
  if (const std::optional<int> stream = standard_stream_at(path))
    return write_all(Descriptor{::dup(*stream)}, content, path);
  struct stat old {};
  const bool existed = ::stat(path.c_str(), &old) == 0;
  if (existed && !S_ISREG(old.st_mode)) {  // Such as a pipe, which must not be renamed over.
    const Descriptor device{::open(path.c_str(), O_WRONLY | O_CLOEXEC)};
    if (device.number() < 0) throw_system_error(path, "write");
    return write_all(device, content, path);
  }
  if (existed && ::access(path.c_str(), W_OK) != 0) throw_system_error(path, "write");
  DraftFile draft{path};
  write_all(draft.file(), content, path);
  draft.publish();
}

void empty_or_remove(const std::string& path) {
  std::error_code problem;
  if (!fs::is_regular_file(path, problem) || standard_stream_at(path)) return;
  if (!fs::is_symlink(path, problem) && ::unlink(path.c_str()) == 0) return;
  if (::truncate(path.c_str(), 0) != 0) throw_system_error(path, "remove");
}

std::string file_head(const std::string& path, std::size_t count) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  std::string head(count, '\0');
  head.resize(static_cast<std::size_t>(
      std::ifstream{path, std::ios::binary}.read(head.data(), static_cast<std::streamsize>(count)).gcount()));
  return head;
}

std::string folder_of(const std::string& file) { return std::filesystem::path{file}.parent_path(); }

std::string beside(const std::string& file, const std::string& path) { return fs::path{file}.parent_path() / path; }

std::string canonical_path(const std::string& path) {
  if (is_object_url(path)) return path;
  std::error_code problem;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path, problem), problem);
  // That leaves a link whose target is missing, as on a volume that is not mounted. A loop of links is a problem there.
  for (std::error_code no_link; !problem && fs::is_symlink(resolved, no_link);)
    resolved = fs::weakly_canonical(resolved.parent_path() / fs::read_symlink(resolved, problem), problem);
  return problem ? path : resolved.string();
}

std::string file_stem(const std::string& path) { return fs::path{path}.stem(); }

bool is_glob(std::string_view path) { return path.find_first_of("*?[") != std::string_view::npos; }

std::string escape_glob(std::string_view path) {
  std::string result;
  for (const char c : path) result += is_glob({&c, 1}) ? std::string{'[', c, ']'} : std::string{c};
  return result;
}

std::string unescape_glob(std::string_view glob) {
  std::string path;
  while (!glob.empty()) {
    const bool is_escaped = glob.size() >= 3 && glob[0] == '[' && glob[2] == ']' && is_glob(glob.substr(1, 1));
    path += glob[is_escaped ? 1 : 0];
    glob.remove_prefix(is_escaped ? 3 : 1);
  }
  return path;
}

ScratchFolder::~ScratchFolder() { remove(); }

void ScratchFolder::remove() const {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

const std::string& ScratchFolder::path() {
  if (!path_.empty()) return path_;
  const char* given = std::getenv("TMPDIR");
  const std::string folder = given != nullptr && *given != 0 ? given : "/tmp";
  constexpr std::string_view k_prefix = "tidemark-scratch-";
  remove_leftovers(folder, [&](std::string_view name) { return name.starts_with(k_prefix); });
  std::string pattern = (fs::absolute(folder) / k_prefix).string() + "XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw Error{{folder},
                "cannot make a temporary folder in it: " + std::generic_category().message(errno),
                "set TMPDIR to a folder that can be written"};
  }
  path_ = pattern;
  hold_in_use(lock_.emplace(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
  interrupt_.emplace([this] { remove(); });
  return path_;
}

std::string ScratchFolder::new_file_name() { return fmt::format("{}/{}", path(), ++files_); }

}  // namespace tidemark
