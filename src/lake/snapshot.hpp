#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

enum class LakeFormat { delta, iceberg };

struct LakeColumn {
  std::string name;
  std::string type;  ///< DuckDB's.
  /// Iceberg's files know a column by this, so that it can be renamed. Delta's know it by its name.
  std::optional<std::int64_t> field_id{};
  Names names_without_id{};       ///< What it may be called in a file that was written for no Iceberg table.
  bool is_in_log = false;         ///< A Delta table's partition column, whose value stands in the log and in no file.
  bool partitions_table = false;  ///< An Iceberg table is partitioned by its very values.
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
  std::map<std::string, std::string> partition{};  ///< The values of the columns that are in the log, but for nulls.
  std::optional<LakeBounds> bounds{};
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
