#pragma once

#include <optional>

#include "core/tolerance.hpp"
#include "dataset/dataset.hpp"

namespace tidemark {

struct CompareRequest {
  Names key{};
  Names excluded{};  ///< Names or globs of columns.
  Tolerance tolerance{};
  std::size_t examples = 0;  ///< For each column, and for each side's own rows.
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
  std::vector<Tags> keys{};  ///< Of some of those rows.
  Names columns{};
};

struct Differences {
  std::size_t same = 0;
  std::size_t changed = 0;
  OneSide left{};
  OneSide right{};
  std::vector<ColumnChanges> columns{};  ///< Each that was compared.

  [[nodiscard]] bool are_none() const {
    return changed + left.rows + right.rows + left.columns.size() + right.columns.size() == 0;
  }
};

/// Reads each dataset once. Both are in one DuckDB. Throws Error, also if either has a key twice.
[[nodiscard]] Differences compare_rows(Dataset& left, Dataset& right, const CompareRequest& request);

}  // namespace tidemark
