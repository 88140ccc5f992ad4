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
  /// Iceberg's files know a field by this, so that it can be renamed. Delta's know it by its name.
  std::optional<std::int64_t> field_id{};
  Names names_without_id{};  ///< What else it may be called in a file that was written for no Iceberg table.
  bool is_in_log = false;    ///< A Delta table's partition column, whose value stands in the log and in no file.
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

struct LakeFile {
  std::string path;  ///< From where the program runs.
  std::int64_t size = 0;
  /// The values that the metadata has for all its rows, but for nulls, by their columns' names in lower case.
  std::map<std::string, std::string> partition{};
  std::optional<LakeBounds> bounds{};
  std::set<std::string> unread_partitions{};  ///< Those whose values are of a type that cannot be read from there.
};

/// One version of a table: its columns, and the Parquet files that hold its rows.
struct LakeSnapshot {
  std::vector<LakeColumn> columns{};
  std::vector<LakeFile> files{};  ///< In the order of their paths.
};

/// For what would give wrong numbers if it were passed over.
[[nodiscard]] inline Error unreadable_feature(const std::string& table, const std::string& feature) {
  return {{table},
          "the table uses " + printable(feature) + ", which Tidemark cannot read",
          "check it through an engine that can, such as Trino"};
}

}  // namespace tidemark
