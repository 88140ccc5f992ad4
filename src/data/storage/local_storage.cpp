#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "data/storage/storage.hpp"

namespace tidemark {
namespace {

namespace fs = std::filesystem;

void require_absent(const std::string& path, const std::error_code& problem) {
  if (problem == std::errc::no_such_file_or_directory || problem == std::errc::not_a_directory ||
      problem == std::errc::filename_too_long)
    return;
  throw Forbidden{{path}, "cannot look into it: " + problem.message(), "check the permissions of its folders"};
}

class LocalStorage final : public Storage {
 public:
  std::vector<FolderEntry> entries(const std::string& folder) override {
    const std::string place = folder.empty() ? "." : folder;
    std::vector<FolderEntry> found;
    std::error_code problem;
    for (fs::directory_iterator next{place, problem}; !problem && next != fs::directory_iterator{};
         next.increment(problem)) {
      std::error_code dangling;  // Such a link counts as a file, whose opening names the cause.
      found.push_back({next->path().filename(), next->is_directory(dangling)});
    }
    if (problem) require_absent(place, problem);
    std::ranges::sort(found, {}, &FolderEntry::name);
    return found;
  }

  bool is_folder(const std::string& path) override {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
  }

  std::optional<FileFacts> find(const std::string& path) override {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
      require_absent(path, {errno, std::generic_category()});
      return std::nullopt;
    }
    if (S_ISDIR(status.st_mode)) return std::nullopt;
    return FileFacts{static_cast<std::size_t>(status.st_size),
                     fmt::format("{} {}.{:09}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec),
                     S_ISREG(status.st_mode)};
  }

  Names fetch(const Names& paths, ScratchFolder& /*scratch*/) override { return paths; }
};

}  // namespace

Storage& local_storage() {
  static LocalStorage storage;
  return storage;
}

}  // namespace tidemark
