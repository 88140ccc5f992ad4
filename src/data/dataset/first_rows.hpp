#pragma once

#include <memory>

#include "base/text_counts.hpp"
#include "data/engine/engine.hpp"
#include "data/files/kinds.hpp"

namespace tidemark {

/// The first rows of a text file, in memory. Kinds are guessed from them, and a small file need not be read again.
struct FirstRows {
  /// `result` has the columns' texts, then each row's hash, and then 1 where it repeats the header.
  FirstRows(const ResultColumns& result, std::size_t column_count, std::size_t workers);

  /// Each text once. They are valid for as long as this is.
  [[nodiscard]] std::vector<Cell> cells_of(std::size_t column) const;

  std::vector<std::shared_ptr<const CodedCells>> columns;
  std::vector<std::int64_t> hashes;
  std::size_t headers = 0;  ///< Which are left out.
  bool has_empty_row = false;
};

}  // namespace tidemark
