#pragma once

#include "data/dataset/column.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// SQL for a column's cell, from its origin's field of that name: null where the user's null_values or the column's
/// guess say so, and text where the user wants text.
[[nodiscard]] std::string cell_from_field(const Column& column, const ReadingOptions& reading);

}  // namespace tidemark
