#pragma once

#include "data/dataset/dataset.hpp"

namespace tidemark {

/// Whether a sample has the column as Unix milliseconds, since every engine writes times in its own way.
[[nodiscard]] bool is_stored_time(const Column& column);

// SQL on Dataset::rows.

/// As a sample has it.
[[nodiscard]] std::string text_of_cell(const Dataset& data, const Column& column);
/// A BIGINT of those cells.
[[nodiscard]] std::string hash_of(const Dataset& data, const std::vector<const Column*>& columns);
/// Of texts. An engine without arrays gets them as one text.
[[nodiscard]] std::string sql_array(const Names& items, const Dialect& dialect);

}  // namespace tidemark
