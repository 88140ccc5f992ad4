#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "base/interrupt.hpp"

namespace tidemark {

/// A file that appears whole or not at all. It is written beside its place, and has the permissions and, where that is
/// allowed, the owner of the one that it replaces.
class DraftFile {
 public:
  /// Throws Error if it cannot be created.
  explicit DraftFile(std::string name);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  /// Where to write.
  [[nodiscard]] const std::string& path() const { return draft_; }
  [[nodiscard]] const Descriptor& file() const { return file_; }
  /// Throws Error.
  void publish();

 private:
  std::string name_;
  std::string target_;
  std::string draft_;
  OnInterrupt interrupt_;
  Descriptor file_;
};

}  // namespace tidemark
