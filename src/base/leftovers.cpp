#include "base/leftovers.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>

namespace tidemark {
namespace {

/// Between making an entry and holding it there is a moment in which it is still empty.
constexpr std::time_t k_seconds_to_take_hold = 60;

}  // namespace

void hold_in_use(const Descriptor& own) { ::flock(own.number(), LOCK_SH); }

void remove_leftovers(const std::string& folder, const std::function<bool(std::string_view)>& is_ours) {
  namespace fs = std::filesystem;
  std::error_code problem;
  for (fs::directory_iterator entry{folder, problem}; !problem && entry != fs::directory_iterator{};
       entry.increment(problem)) {
    if (!is_ours(entry->path().filename().native())) continue;
    const Descriptor left{::open(entry->path().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
    struct stat status {};
    std::error_code ignored;
    if (::fstat(left.number(), &status) != 0 || status.st_uid != ::geteuid()) continue;
    if (fs::is_empty(entry->path(), ignored) && std::time(nullptr) - status.st_mtime < k_seconds_to_take_hold) continue;
    if (::flock(left.number(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry->path(), ignored);
  }
}

}  // namespace tidemark
