#include "data/files/globbing.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <span>

#include "base/files.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

bool is_bookkeeping(const std::string& name, bool is_folder, const std::string& pattern) {
  if (name.starts_with("~$")) return pattern[0] != '~';  // Excel keeps it beside a workbook that is open.
  if (name[0] == pattern[0] || name[0] != '_') return name[0] == '.' && pattern[0] != '.';
  return is_folder ? !contains(name, "=") : !contains(name, ".");  // _day=1 is a partition.
}

class GlobWalk {
 public:
  explicit GlobWalk(Storage& storage) : storage_{storage} {}

  /// `place` is empty or ends in a slash.
  void walk(const std::string& place, std::span<const std::string> parts) {
    const std::string& part = parts[0];
    if (!is_glob(part)) return follow(place + part, parts.subspan(1));
    if (part == "**" || parts.size() > 1) storage_.expect_walk(place);
    if (part == "**") return descend(place, parts);
    for (const FolderEntry& entry : entries(place)) {
      if (::fnmatch(part.c_str(), entry.name.c_str(), FNM_NOESCAPE) != 0 ||
          is_bookkeeping(entry.name, entry.is_folder, part))
        continue;
      if (parts.size() == 1 && !entry.is_folder) found_.insert(place + entry.name);
      if (parts.size() > 1 && entry.is_folder) walk(place + entry.name + "/", parts.subspan(1));
    }
  }

  Names found() && { return {found_.begin(), found_.end()}; }

 private:
  void follow(const std::string& path, std::span<const std::string> rest) {
    if (!rest.empty()) return walk(path + "/", rest);
    if (storage_.find(path)) found_.insert(path);
  }

  void descend(const std::string& place, std::span<const std::string> parts) {
    // A link may lead back up, or to a folder that has been counted.
    if (!descended_.emplace(canonical_path(place + "."), join({parts.begin(), parts.end()}, "/")).second) return;
    const Names any_file{"*"};
    walk(place, parts.size() > 1 ? parts.subspan(1) : std::span{any_file});
    for (const FolderEntry& entry : entries(place)) {
      if (entry.is_folder && !is_bookkeeping(entry.name, true, "*")) descend(place + entry.name + "/", parts);
    }
  }

  /// The patterns of a date differ only in their last parts, so each folder is listed once.
  const std::vector<FolderEntry>& entries(const std::string& place) {
    const auto [listed, is_new] = listings_.try_emplace(place);
    if (is_new) listed->second = storage_.entries(place);
    return listed->second;
  }

  Storage& storage_;
  std::set<std::string> found_;
  std::set<std::pair<std::string, std::string>> descended_;
  std::map<std::string, std::vector<FolderEntry>> listings_;
};

}  // namespace

Names expand_globs(Storage& storage, const Names& patterns) {
  GlobWalk walk{storage};
  const char* home = std::getenv("HOME");
  try {
    for (const std::string& pattern : patterns) {
      const bool is_at_home = pattern.starts_with("~/") && home != nullptr;
      walk.walk("", split(is_at_home ? escape_glob(home) + pattern.substr(1) : pattern, '/'));
    }
  } catch (const Forbidden& refusal) {
    throw Error{refusal.where, std::string{refusal.what()} + ", so files of the pattern may be missed", refusal.hint};
  }
  return std::move(walk).found();
}

}  // namespace tidemark
