#pragma once

#include <map>

#include "data/files/parquet_schema.hpp"
#include "data/lake/snapshot.hpp"
#include "data/source/origin.hpp"

namespace tidemark {

/// The rows of a version of a Delta or Iceberg table, or of some of its files.
class LakeTable final : public Origin {
 public:
  /// Throws Error if a file is missing, or is not as the table's metadata says.
  LakeTable(Engine& engine, std::string name, LakeSnapshot snapshot);

  [[nodiscard]] Format format() const override { return Format::parquet; }
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] std::string table() const override { return table_of(false); }
  [[nodiscard]] std::size_t file_count() const override { return snapshot_.files.size(); }
  [[nodiscard]] std::size_t file_bytes() const override { return bytes_; }
  [[nodiscard]] std::string table_with_files() const override { return table_of(true); }
  [[nodiscard]] std::string file_name(const std::string& file) const override;
  [[nodiscard]] bool is_small() const override { return bytes_ <= 1U << 20U; }
  bool recover(const QueryError& failure) override;

 private:
  using Places = std::vector<std::size_t>;  // In the snapshot's files.

  void check_files(Storage& storage);

  [[nodiscard]] std::string paths(const Places& files) const;
  [[nodiscard]] std::string partition_value(const LakeColumn& column, const Places& files) const;
  [[nodiscard]] std::string value_of(const LakeColumn& column, const FileFamily& family) const;
  [[nodiscard]] std::string reader(const FileFamily& family, bool with_files, const std::string& is_live = {}) const;
  [[nodiscard]] std::string table_of(bool with_files) const;

  std::string name_;
  LakeSnapshot snapshot_;
  Names read_paths_;                           // As the engine is given them.
  std::map<std::string, std::size_t> places_;  // By those.
  std::size_t bytes_ = 0;
  std::vector<FileFamily> families_;  // Each has a reader.
  Names live_conditions_;             // One for each family.
  std::vector<Field> fields_;
};

}  // namespace tidemark
