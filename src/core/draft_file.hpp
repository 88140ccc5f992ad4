#pragma once

#include <optional>
#include <string>

#include "core/interrupt.hpp"

namespace tidemark {

/// A file that is too large to hold in memory, and appears whole or not at all. It is written beside its place.
class DraftFile {
 public:
  /// Throws Error if it cannot be created.
  explicit DraftFile(std::string name);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  /// Where to write.
  [[nodiscard]] const std::string& path() const { return draft_; }
  /// Throws Error.
  void publish();

 private:
  std::string name_;
  std::string target_;
  std::string draft_;
  OnInterrupt interrupt_;
};

}  // namespace tidemark
