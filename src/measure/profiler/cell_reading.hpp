#pragma once

#include "data/dataset/dataset.hpp"
#include "logic/watch/summary.hpp"

namespace tidemark {

/// A column of numbers with some NA, or of dates in an order that is not certain, is what it mostly is.
[[nodiscard]] Kind kind_for_watch(const Column& column);

/// For the text that ProfileSql gives of the column. A date in doubt is read as whichever is nearer to `around`.
[[nodiscard]] CellReading cell_reading(const Dataset& data, const Column& column, Timestamp around, bool keeps_cells);

}  // namespace tidemark
