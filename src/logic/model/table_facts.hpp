#pragma once

#include <map>

#include "base/text.hpp"

namespace tidemark {

struct ParentKey {
  std::string table{};
  std::string column{};
};

/// What one of many tables is like, beyond what a night's rows tell.
struct TableFacts {
  std::string time_column{};
  std::string updated_column{};
  Names key{};  ///< What tells its rows apart, in all periods.
  std::string owner{};
  std::map<std::string, ParentKey> references{};  ///< By its own columns.
  Names built_from{};

  /// Without regard to case. Null if the column refers to nothing.
  [[nodiscard]] const ParentKey* parent_of(const std::string& column) const {
    for (const auto& [own, parent] : references) {
      if (lower(own) == lower(column)) return &parent;
    }
    return nullptr;
  }
};

/// By the tables' names.
using FactsByTable = std::map<std::string, TableFacts>;

}  // namespace tidemark
