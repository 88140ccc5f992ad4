#include "base/draft_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "base/files.hpp"
#include "base/leftovers.hpp"
#include "base/text.hpp"

namespace tidemark {

namespace {

constexpr std::string_view k_draft_ending = ".tmp";

int create_draft(const std::filesystem::path& target, const std::string& draft) {
  remove_leftovers(target.parent_path(), [start = target.filename().string() + "."](std::string_view name) {
    if (!name.starts_with(start) || !name.ends_with(k_draft_ending) ||
        name.size() <= start.size() + k_draft_ending.size())
      return false;
    return std::ranges::all_of(name.substr(start.size(), name.size() - start.size() - k_draft_ending.size()), is_digit);
  });
  return ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
}

}  // namespace

DraftFile::DraftFile(std::string name)
    : name_{std::move(name)},
      target_{canonical_path(name_)},
      draft_{fmt::format("{}.{}{}", target_, ::getpid(), k_draft_ending)},
      interrupt_{[this] { ::unlink(draft_.c_str()); }},
      file_{create_draft(target_, draft_)} {
  if (file_.number() < 0) throw_system_error(name_, "write");
  hold_in_use(file_);
  struct stat old {};
  if (::stat(target_.c_str(), &old) != 0) return;
  if (::fchmod(file_.number(), old.st_mode | S_IWUSR) != 0) throw_system_error(name_, "write");
  // Only root may give a file away. Any other user can still keep its group.
  if (::fchown(file_.number(), old.st_uid, old.st_gid) != 0)
    std::ignore = ::fchown(file_.number(), static_cast<uid_t>(-1), old.st_gid);
}

DraftFile::~DraftFile() { ::unlink(draft_.c_str()); }

void DraftFile::publish() {
  if (::fsync(file_.number()) != 0 || ::rename(draft_.c_str(), target_.c_str()) != 0)
    throw_system_error(name_, "write");
  // Makes the rename itself durable. Some file systems cannot sync a folder, and the content is in place by now.
  const Descriptor folder{::open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  ::fsync(folder.number());
}

}  // namespace tidemark
