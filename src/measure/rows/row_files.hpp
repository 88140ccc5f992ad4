#pragma once

#include <string>
#include <vector>

#include "data/dataset/dataset.hpp"

namespace tidemark {

/// Either may be empty. The ending decides the format.
struct RowFiles {
  std::string failing{};
  std::string passing{};

  [[nodiscard]] Names paths() const;
  [[nodiscard]] bool are_wanted() const { return !paths().empty(); }
  /// Throws UsageError for an ending that names no format.
  void require_formats() const;
  /// Takes away those of an earlier run before anything can fail, so that no job loads them for tonight's. Throws
  /// Error.
  void remove() const;
};

struct RowCounts {
  std::size_t failing = 0;
  std::size_t passing = 0;
};

struct RowRule {
  std::string name;
  std::string offending;  ///< SQL on Dataset::rows that is never null.
};

/// Puts each row for which `wanted` holds into one of the files. Throws Error.
[[nodiscard]] RowCounts write_rows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules,
                                   const RowFiles& files, Names& notices);

}  // namespace tidemark
