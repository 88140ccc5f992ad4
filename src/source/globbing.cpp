#include "source/globbing.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "core/files.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

namespace fs = std::filesystem;

bool is_absent(const std::error_code& problem) {
  return problem == std::errc::no_such_file_or_directory || problem == std::errc::not_a_directory;
}

[[noreturn]] void refuse_unreadable(const std::string& path, const std::error_code& problem) {
  throw Error{{path},
              "cannot look into it, so files of the pattern may be missed: " + problem.message(),
              "check the permissions of its folders, or narrow the pattern"};
}

bool is_bookkeeping(const std::string& name, bool is_folder, const std::string& pattern) {
  if (name[0] == pattern[0] || name[0] != '_') return name[0] == '.' && pattern[0] != '.';
  return is_folder ? !contains(name, "=") : !contains(name, ".");  // _day=1 is a partition.
}

class GlobWalk {
 public:
  /// `place` is empty or ends in a slash.
  void walk(const std::string& place, std::span<const std::string> parts) {
    const std::string& part = parts[0];
    if (part == "**") return descend(place, parts);
    if (!is_glob(part)) return follow(place + part, parts.subspan(1));
    for (const Entry& entry : entries(place)) {
      if (::fnmatch(part.c_str(), entry.name.c_str(), FNM_NOESCAPE) != 0 ||
          is_bookkeeping(entry.name, entry.is_folder, part))
        continue;
      if (parts.size() == 1 && !entry.is_folder) found_.insert(place + entry.name);
      if (parts.size() > 1 && entry.is_folder) walk(place + entry.name + "/", parts.subspan(1));
    }
  }

  Names found() && { return {found_.begin(), found_.end()}; }

 private:
  struct Entry {
    std::string name;
    bool is_folder;
  };

  void follow(const std::string& path, std::span<const std::string> rest) {
    if (!rest.empty()) return walk(path + "/", rest);
    std::error_code problem;
    const fs::file_status status = fs::status(path, problem);
    if (problem && !is_absent(problem)) refuse_unreadable(path, problem);
    if (fs::exists(status) && !fs::is_directory(status)) found_.insert(path);
  }

  void descend(const std::string& place, std::span<const std::string> parts) {
    // A link may lead back up, or to a folder that has been counted.
    if (!descended_.emplace(canonical_path(place + "."), join({parts.begin(), parts.end()}, "/")).second) return;
    const Names any_file{"*"};
    walk(place, parts.size() > 1 ? parts.subspan(1) : std::span{any_file});
    for (const Entry& entry : entries(place)) {
      if (entry.is_folder && !is_bookkeeping(entry.name, true, "*")) descend(place + entry.name + "/", parts);
    }
  }

  /// The patterns of a date differ only in their last parts, so each folder is listed once.
  const std::vector<Entry>& entries(const std::string& place) {
    const auto [listed, is_new] = listings_.try_emplace(place);
    std::error_code problem;
    for (fs::directory_iterator next = is_new ? fs::directory_iterator{place + ".", problem} : fs::directory_iterator{};
         !problem && next != fs::directory_iterator{}; next.increment(problem)) {
      std::error_code dangling;  // Such a link counts as a file, whose opening names the cause.
      listed->second.push_back({next->path().filename(), next->is_directory(dangling)});
    }
    if (problem && !is_absent(problem)) refuse_unreadable(place.empty() ? "." : place, problem);
    std::ranges::sort(listed->second, {}, &Entry::name);
    return listed->second;
  }

  std::set<std::string> found_;
  std::set<std::pair<std::string, std::string>> descended_;
  std::map<std::string, std::vector<Entry>> listings_;
};

}  // namespace

Names expand_globs(const Names& patterns) {
  GlobWalk walk;
  const char* home = std::getenv("HOME");
  for (const std::string& pattern : patterns) {
    const bool is_at_home = pattern.starts_with("~/") && home != nullptr;
    walk.walk("", split(is_at_home ? escape_glob(home) + pattern.substr(1) : pattern, '/'));
  }
  return std::move(walk).found();
}

}  // namespace tidemark
