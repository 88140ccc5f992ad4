#pragma once

#include <cstdint>
#include <string>

namespace tidemark {

/// Tells one content of a file from the next, without reading it.
class FileVersion {
 public:
  /// Of the open file, or else of what the path names now.
  explicit FileVersion(std::string path, int descriptor = -1);

  /// Throws Error if the path names another file by now, or that has been written to.
  void require_current() const;

 private:
  struct Stamp {
    std::uint64_t inode = 0;
    std::int64_t size = -1;
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;

    bool operator==(const Stamp&) const = default;
  };

  std::string path_;
  Stamp stamp_;
};

}  // namespace tidemark
