#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

enum class LakeFormat { delta, iceberg };

/// A column, or a part of one.
struct LakeColumn {
  enum class Shape { scalar, structure, list, map };

  std::string name;
  std::string type;  ///< DuckDB's.
  Shape shape = Shape::scalar;
  std::vector<LakeColumn> parts{};  ///< A struct's fields, a list's element, or a map's key and value.
  /// Files know a field by this, so that it can be renamed. Those of most Delta tables know it by its name.
  std::optional<std::int64_t> field_id{};
  Names names_without_id{};       ///< What it is called in a file that has no ids, if not by its name.
  bool is_in_log = false;         ///< A Delta table's partition column, whose value stands in the log and in no file.
  std::string initial_default{};  ///< SQL for its value in the files that were written before it was added.

  [[nodiscard]] std::string value_in_older_files() const {
    return initial_default.empty() ? "CAST(NULL AS " + type + ")" : initial_default;
  }
};

struct SnapshotRequest {
  std::string version{};         ///< A Delta table's, or the id of an Iceberg table's snapshot. Empty for the newest.
  std::string bounded_column{};  ///< That of the files' `bounds`, if any.
};

/// The least and greatest cell of a column of times or text, in a file that has no empty one. Times are as ISO 8601
/// writes them, and may be rounded down to the millisecond.
struct LakeBounds {
  std::string least;
  std::string most;
};

/// Where the numbers of a file's deleted rows are kept.
struct DeletionVector {
  std::string path{};  ///< Empty where the log has the bitmap itself.
  std::size_t offset = 0;
  std::string bitmap{};
  double rows = 0;
};

/// Which of an Iceberg table's files a delete file is about: older ones of its own partition, or of all.
struct DeleteScope {
  static constexpr std::int64_t k_everywhere = -1;
  std::int64_t sequence = 0;
  std::int64_t partition = k_everywhere;
};

struct LakeFile {
  std::string path;  ///< From where the program runs.
  std::int64_t size = 0;
  /// The values that the metadata has for all its rows, but for nulls, by their columns' names in lower case.
  std::map<std::string, std::string> partition{};
  std::optional<LakeBounds> bounds{};
  std::set<std::string> unread_partitions{};  ///< Those whose values are of a type that cannot be read from there.
  std::optional<DeletionVector> deletion_vector{};
  std::string written_path{};  ///< As an Iceberg table's delete files name it.
  DeleteScope scope{};
};

/// A Parquet file that lists deleted rows: by their values in some columns, or else by their files and numbers.
struct DeleteFile {
  LakeFile file;
  /// Of a nested field, the struct that it is in, with no other field.
  std::vector<LakeColumn> equal_columns{};

  [[nodiscard]] bool is_by_position() const { return equal_columns.empty(); }
  [[nodiscard]] bool may_delete_from(const LakeFile& data) const {
    const DeleteScope& own = file.scope;
    const bool is_near = own.partition == DeleteScope::k_everywhere || own.partition == data.scope.partition;
    // A vector has taken in all that was deleted by position before it.
    return is_near && (is_by_position() ? own.sequence >= data.scope.sequence && !data.deletion_vector
                                        : own.sequence > data.scope.sequence);
  }
};

/// One version of a table: its columns, and the Parquet files that hold its rows.
struct LakeSnapshot {
  std::vector<LakeColumn> columns{};
  std::vector<LakeFile> files{};  ///< In the order of their paths.
  std::vector<DeleteFile> delete_files{};

  /// Changes whenever other rows of the file may be deleted. Empty if none are.
  [[nodiscard]] std::string deletions_stamp(const LakeFile& file) const;
};

/// For what would give wrong numbers if it were passed over.
[[nodiscard]] inline Error unreadable_feature(const std::string& table, const std::string& feature) {
  return {{table},
          "the table uses " + printable(feature) + ", which Tidemark cannot read",
          "check it through an engine that can, such as Trino"};
}

}  // namespace tidemark
