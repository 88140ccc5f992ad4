#pragma once

#include <memory>
#include <optional>

#include "data/engine/scratch_table.hpp"
#include "measure/rows/comparing.hpp"
#include "measure/rows/row_digests.hpp"

namespace tidemark {

/// Sets aside the rows that two tables have letter for letter, so that only the others need be held and compared by
/// value. It keeps two hashes of each left row, for as many as fit in a third of the engine's memory. Where the tables
/// write some column in different ways, it sets none aside.
class SameRows {
 public:
  /// Reads both tables. Throws QueryError.
  explicit SameRows(const Pairing& pairing);

  [[nodiscard]] std::size_t count() const { return count_; }
  /// The other rows of `Pairing::left_cells`. Among them are all whose key is there twice on either side.
  [[nodiscard]] const std::string& left_rest() const { return left_rest_; }
  [[nodiscard]] const std::string& right_rest() const { return right_rest_; }

 private:
  std::shared_ptr<RowDigests> digests_;
  std::optional<ScratchTable> kept_right_;
  std::size_t count_ = 0;
  std::string left_rest_;
  std::string right_rest_;
};

}  // namespace tidemark
