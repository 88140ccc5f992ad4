#include "core/draft_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "core/files.hpp"

namespace tidemark {

DraftFile::DraftFile(std::string name)
    : name_{std::move(name)},
      target_{canonical_path(name_)},
      draft_{fmt::format("{}.{}.tmp", target_, ::getpid())},
      interrupt_{[this] { ::unlink(draft_.c_str()); }} {
  const Descriptor file{::open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666)};
  struct stat old {};
  if (file.number() < 0 || (::stat(target_.c_str(), &old) == 0 && ::fchmod(file.number(), old.st_mode | S_IWUSR) != 0))
    throw_system_error(name_, "write");
}

DraftFile::~DraftFile() { ::unlink(draft_.c_str()); }

void DraftFile::publish() {
  const Descriptor file{::open(draft_.c_str(), O_RDONLY | O_CLOEXEC)};
  if (::fsync(file.number()) != 0 || ::rename(draft_.c_str(), target_.c_str()) != 0) throw_system_error(name_, "write");
}

}  // namespace tidemark
