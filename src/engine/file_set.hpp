#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/layout.hpp"

namespace tidemark {

enum class Format { delimited, json, parquet };

/// The files of a source as one table. Text files give every column as text, so that no value is changed on a guess.
class FileSet {
 public:
  struct Field {
    std::string name;
    std::string type;  ///< DuckDB's.
  };

  /// Throws Error if there is no such file, or its shape is in doubt.
  FileSet(Engine& engine, Source source, Names& notices);

  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] char delimiter() const { return files_[0].layout.delimiter; }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  /// Whether reading them again costs next to nothing.
  [[nodiscard]] bool is_small() const { return small_; }
  /// The one file, or the glob.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// A subquery whose columns are `fields`.
  [[nodiscard]] std::string table() const;

  /// How many values each column has, by its name in lower case, where Parquet's footers say so for every row group.
  [[nodiscard]] std::map<std::string, double> stated_counts(Engine& engine) const;

  /// Throws Error if a query failed because a file is faulty. Returns true if it mended the cause, so that a query on
  /// the new `table` may succeed, and false if the files are not to blame.
  bool recover(const QueryError& failure);

 private:
  struct File {
    std::string name;
    std::string path;
    Layout layout{};
    bool tidied = false;
  };

  [[nodiscard]] Names expand(Engine& engine) const;
  void add(const PlainFile& plain, Names& notices);
  void tidy(File& file);
  void find_fields(Engine& engine, Names& notices);
  [[nodiscard]] std::string delimited_table() const;
  [[nodiscard]] std::string paths() const;

  Source source_;
  std::string name_;
  ScratchFolder scratch_;
  Format format_ = Format::delimited;
  bool small_ = true;
  std::vector<File> files_;
  std::vector<Field> fields_;
};

}  // namespace tidemark
