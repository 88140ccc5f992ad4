#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/engine/engine.hpp"
#include "data/lake/deleted_rows.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// Turns what a table has deleted from its files into conditions on their rows.
class LakeDeletes {
 public:
  /// Gives a subquery of the rows of some of the table's Parquet files, and throws Error for one that is damaged.
  using Reader = std::function<std::string(LakeSnapshot)>;
  /// Gives SQL for a column's value in the files that are being read.
  using ValueSql = std::function<std::string(const LakeColumn&)>;

  /// Throws Error.
  LakeDeletes(Engine& engine, const std::string& table, const LakeSnapshot& snapshot, const Reader& read);

  /// Holds for the live rows of one `read_parquet` of the files at those places. Empty if all are live.
  [[nodiscard]] std::string condition(const std::vector<std::size_t>& files, const ValueSql& value_of) const;

 private:
  /// The delete files that compare the same columns, and have the same reach.
  struct EqualityDeletes {
    std::vector<LakeColumn> columns;
    bool is_everywhere;
    std::string rows;
  };

  void read_vectors(Storage& storage);
  void read_positions(const std::vector<const DeleteFile*>& files, const Reader& read);
  void add_equalities(const std::vector<const DeleteFile*>& files, const Reader& read);
  [[nodiscard]] std::string by_position(const std::vector<std::size_t>& files) const;

  Engine& engine_;
  const LakeSnapshot& snapshot_;
  std::map<std::size_t, DeletedRows> deleted_;  // By the places of their files.
  std::vector<EqualityDeletes> equalities_;
};

/// SQL for the one of `values` that belongs to a row's file, in a `read_parquet` of as many files.
[[nodiscard]] inline std::string of_each_file(const std::string& values) {
  return "(" + values + ")[CAST(file_index AS BIGINT) + 1]";
}

}  // namespace tidemark
