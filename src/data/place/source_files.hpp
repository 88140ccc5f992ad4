#pragma once

#include <memory>
#include <optional>

#include "data/files/plain_file.hpp"
#include "data/lake/snapshot.hpp"
#include "data/source/origin.hpp"
#include "data/source/source.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {

/// The paths that a file's name, a glob or a folder stands for, in order. Throws Error if there are none.
[[nodiscard]] Names files_of(Engine& engine, const Files& files);

/// Whether the path names no folder, table or pattern.
[[nodiscard]] bool is_one_file(Engine& engine, const std::string& path);

/// The files that hold the rows of a source, as they were at one moment. All or some of them can be read as a table.
class SourceFiles {
 public:
  /// The source's place is Files. Throws Error.
  SourceFiles(Engine& engine, Source source, Names& notices);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Names& paths() const { return paths_; }
  /// What a file's rows depend on beside its bytes and the reading options: the columns of its table, if it has one.
  [[nodiscard]] Node table_columns() const;
  /// Of one of `paths`. Throws Error.
  [[nodiscard]] FileFacts facts_of(const std::string& path) const;
  /// All but those that can have no row of the source's `wanted_times`.
  [[nodiscard]] std::unique_ptr<Origin> open_wanted(Names& notices, const PlainFile* opened) const;
  /// `some` are among `paths`. `opened` is the one file, if that has been opened already.
  [[nodiscard]] std::unique_ptr<Origin> open(const Names& some, Names& notices,
                                             const PlainFile* opened = nullptr) const;

 private:
  Engine& engine_;
  Source source_;
  std::optional<LakeSnapshot> snapshot_;
  Names paths_;
};

}  // namespace tidemark
