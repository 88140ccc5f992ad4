#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

/// A source's files are not there, which on some days is as it should be.
struct NothingThere : Error {
  using Error::Error;
};

/// The place is there or may be, but whoever runs the program may not look at it.
struct Forbidden : Error {
  using Error::Error;
};

struct FolderEntry {
  std::string name;
  bool is_folder = false;
};

struct FileFacts {
  std::size_t size = 0;
  std::string stamp{};  ///< Differs for each content of the file. It is stored.
  bool is_regular = true;
};

/// Where files lie. Paths are as users write them. Each method throws Error if the storage does not answer.
class Storage {
 public:
  virtual ~Storage() = default;

  /// In the order of their names. None if it is no folder. Throws Forbidden.
  [[nodiscard]] virtual std::vector<FolderEntry> entries(const std::string& folder) = 0;
  [[nodiscard]] virtual bool is_folder(const std::string& path) = 0;
  /// Nothing for a folder, or where there is no such file. Throws Forbidden.
  [[nodiscard]] virtual std::optional<FileFacts> find(const std::string& path) = 0;
  /// For each file a path of this machine with its content: its own, or that of a copy in `scratch`.
  [[nodiscard]] virtual Names fetch(const Names& paths, ScratchFolder& scratch) = 0;

  // Hints, which save round trips and change no answer.
  /// Much of what lies below the folder will be asked about.
  virtual void expect_walk(const std::string& /*folder*/) {}
  /// These files will be asked about, and read from their ends.
  virtual void expect_reads(const Names& /*paths*/) {}
};

/// The files of this machine.
[[nodiscard]] Storage& local_storage();

}  // namespace tidemark
