#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/text_counts.hpp"
#include "base/time.hpp"
#include "logic/watch/profile.hpp"

namespace tidemark {

/// How a column's cells are read.
struct CellReading {
  std::function<std::optional<double>(std::string_view)> number{};
  using ReadTime = std::function<std::optional<Timestamp>(std::string_view)>;
  /// Where 03/04/2026 leaves a choice, the whole column is read in the way that fits most cells, and lies nearest.
  std::vector<ReadTime> times{};
  Timestamp around{};
  /// The file has the cells as this very text. A stored time's text is only ours.
  bool is_written = true;
  bool keeps_cells = true;
  Zone zone{};
};

/// What each of a column's texts stands for, in their order.
struct CellValues {
  std::vector<std::optional<double>> numbers{};
  /// Of those that are no numbers, unless the column is one of numbers.
  std::vector<std::optional<Timestamp>> times{};
};
[[nodiscard]] CellValues read_values(const TextCounts& cells, const CellReading& reading, Kind kind);

/// Fills in all of the profile that rests on the sample. It has its name and kind.
void summarise(const TextCounts& cells, const CellValues& values, const CellReading& reading, ColumnProfile& column);

constexpr std::size_t k_longest_kept_text = 32;

/// Its digits after the mark, without last zeros, and up to six.
[[nodiscard]] int decimals_of(double value);
/// In lower case.
[[nodiscard]] const Names& placeholder_words();
[[nodiscard]] bool is_garbled(std::string_view text);
[[nodiscard]] bool is_placeholder(std::string_view text);
/// A placeholder, or a number such as -999 or 99999 that is meant as one.
[[nodiscard]] bool is_sentinel(std::string_view text);

}  // namespace tidemark
