#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "core/time.hpp"
#include "watch/profile.hpp"

namespace tidemark {

/// How often each text occurs among a column's sampled cells.
using CellCounts = std::unordered_map<std::string, double>;

/// How a column's cells are read.
struct CellReading {
  std::function<std::optional<double>(std::string_view)> number{};
  std::function<std::optional<Timestamp>(std::string_view)> time{};
  /// The file has the cells as this very text. A stored time's text is only ours.
  bool is_written = true;
  bool keeps_cells = true;
  Zone zone{};
};

/// Fills in all of the profile that rests on the sample. It has its name and kind.
void summarise(const CellCounts& counts, const CellReading& reading, ColumnProfile& column);

[[nodiscard]] bool is_garbled(std::string_view text);
[[nodiscard]] bool is_placeholder(std::string_view text);

}  // namespace tidemark
