#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/files/layout.hpp"
#include "data/files/parquet_columns.hpp"
#include "data/source/origin.hpp"

namespace tidemark {

/// The files of a source as one table. Text files give every column as text, so that no value is changed on a guess.
class FileSet final : public Origin {
 public:
  /// Throws Error if there is no such file, or its shape is in doubt.
  FileSet(Engine& engine, Source source, const Names& paths, const PlainFile* opened, Names& notices);

  [[nodiscard]] Format format() const override { return format_; }
  /// The one file, or the glob.
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] std::string table() const override { return table_of(false); }
  [[nodiscard]] std::size_t file_count() const override { return files_.size(); }
  [[nodiscard]] std::size_t file_bytes() const override { return bytes_; }
  [[nodiscard]] std::string table_with_files() const override { return table_of(true); }
  [[nodiscard]] std::optional<std::string> table_with_records() const override;
  void keep_all_digits() override;
  [[nodiscard]] Names coarsened_columns(Engine& engine) const override;
  [[nodiscard]] std::string file_name(const std::string& file) const override { return read_as(file).name; }
  [[nodiscard]] std::vector<std::size_t> lines_in(const std::string& file,
                                                  const std::vector<std::size_t>& rows) const override;
  [[nodiscard]] char delimiter() const override { return files_[0].layout.delimiter; }
  [[nodiscard]] bool is_workbook() const override { return is_workbook_; }
  [[nodiscard]] bool is_small() const override { return small_; }
  /// From Parquet's footers, where they say so for every row group.
  [[nodiscard]] std::map<std::string, double> stated_counts(Engine& engine) const override;
  bool recover(const QueryError& failure) override;

 private:
  struct File {
    std::string name;
    std::string path;
    std::string untidied_path = path;
    Layout layout{};
    bool tidied = false;
    std::vector<bool> typed_text{};  ///< For each field of a sheet, whether its cells are all text.
  };

  void add(const PlainFile& plain, Format format, Names& notices);
  void add_sheet(const PlainFile& workbook, Names& notices);
  void tidy(File& file);
  void find_fields(Engine& engine, Names& notices);
  void find_header_fields(Names& notices);
  void offer_partitions();
  [[nodiscard]] Names columns_of_files(const std::vector<const File*>& files, bool with_files) const;
  [[nodiscard]] std::string table_of(bool with_files) const;
  [[nodiscard]] std::string delimited_table(bool with_files) const;
  [[nodiscard]] const File& read_as(const std::string& path) const;
  [[nodiscard]] std::string paths(std::string File::*path = &File::path) const;

  Source source_;
  std::string name_;
  ScratchFolder scratch_;
  Format format_ = Format::delimited;
  bool small_ = true;
  bool is_workbook_ = false;
  std::size_t bytes_ = 0;
  std::optional<ParquetColumns> parquet_;
  std::shared_ptr<const void> versions_;
  std::map<std::string, std::size_t> places_;  // Of the files, by the paths that are read.
  std::vector<File> files_;
  std::vector<Field> fields_;
};

}  // namespace tidemark
