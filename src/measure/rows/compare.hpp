#pragma once

#include <optional>

#include "data/dataset/dataset.hpp"
#include "logic/model/tolerance.hpp"

namespace tidemark {

struct ColumnTolerance {
  std::string columns{};  ///< A name or a glob.
  Tolerance tolerance{};
};

struct CompareRequest {
  Names key{};                                ///< Without one, whole rows are counted on each side.
  Names excluded{};                           ///< Names or globs of columns.
  std::vector<ColumnTolerance> tolerances{};  ///< Of those that match a column, the last counts.
  std::size_t examples = 0;                   ///< For each column, and for each side's own rows.
  std::string different_rows{};               ///< The file for them, if one is wanted.
};

struct ChangedCell {
  Tags key{};
  std::optional<std::string> left{};
  std::optional<std::string> right{};
};

struct ColumnChanges {
  std::string name{};
  std::size_t rows = 0;
  std::vector<ChangedCell> examples{};
};

/// What only one of the two has.
struct OneSide {
  std::size_t rows = 0;
  std::vector<Tags> keys{};  ///< Of some of those rows. Without a key, all their cells.
  Names columns{};
};

struct Differences {
  std::size_t same = 0;
  std::size_t changed = 0;
  OneSide left{};
  OneSide right{};
  std::vector<ColumnChanges> columns{};  ///< Each that was compared.
  bool has_key = true;
  Names notices{};

  [[nodiscard]] bool are_none() const {
    return changed + left.rows + right.rows + left.columns.size() + right.columns.size() == 0;
  }
};

/// Reads each dataset once. Both are in one DuckDB. Throws Error, also if either has a key twice.
[[nodiscard]] Differences compare_rows(Dataset& left, Dataset& right, const CompareRequest& request);

}  // namespace tidemark
