#include "base/file_version.hpp"

#include <sys/stat.h>

#include "tidemark/error.hpp"

namespace tidemark {

FileVersion::FileVersion(std::string path, int descriptor) : path_{std::move(path)} {
  struct stat status {};
  if ((descriptor >= 0 ? ::fstat(descriptor, &status) : ::stat(path_.c_str(), &status)) == 0)
    stamp_ = {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

void FileVersion::require_current() const {
  if (FileVersion{path_}.stamp_ != stamp_)
    throw Error{{path_}, "the file changed while it was being read", "run again when it is complete"};
}

}  // namespace tidemark
