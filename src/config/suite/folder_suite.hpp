#pragma once

#include "config/suite/suite.hpp"

namespace tidemark {

/// The suite that a folder of dated files stands for: a watch on them.
struct FolderSuite {
  Node keys;
  FolderDates dates;
};

/// Whether what is given as a suite is a folder, here or on S3.
[[nodiscard]] bool is_folder_suite(const std::string& path);

/// It lists the files, and reads none. Throws UsageError if they have no dates in their names.
[[nodiscard]] FolderSuite suite_of_folder(const std::string& path, const Zone& zone);

}  // namespace tidemark
