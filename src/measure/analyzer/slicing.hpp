#pragma once

#include "data/dataset/dataset.hpp"

namespace tidemark {

/// Splits the rows into periods by a column of times.
struct Slicing {
  std::string time_column;
  Duration period;
  TimeRange range{};  ///< Other rows are left out.
};

struct SlicingSql {
  std::string period;    ///< Its start in Unix milliseconds, or null.
  std::string in_range;  ///< Rows without a time stay in, for the audit to see and a notice to count.
};

/// Holds for the rows from that time on, and for those without one. Throws Error if the time column will not do.
[[nodiscard]] std::string render_since(Dataset& data, const std::string& time_column, Timestamp from);

/// Throws Error if the time column will not do.
[[nodiscard]] SlicingSql render_slicing(Dataset& data, const Slicing& slicing, Usage& usage);

}  // namespace tidemark
