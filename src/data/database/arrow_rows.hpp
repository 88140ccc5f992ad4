#pragma once

#include "data/database/database.hpp"

struct ArrowArray;
struct ArrowSchema;

namespace tidemark {

// A result in Arrow's C data interface, as the other vendors give theirs.

[[nodiscard]] DbColumns arrow_columns(const ArrowSchema& result);

/// Throws StatementError for a cell that has no one value, such as a list.
void read_arrow_rows(const ArrowSchema& result, const ArrowArray& batch, const Database::RowReader& on_row);

}  // namespace tidemark
