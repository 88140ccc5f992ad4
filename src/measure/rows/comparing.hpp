#pragma once

#include <string>
#include <vector>

#include "data/dataset/pairing.hpp"
#include "measure/rows/compare.hpp"
#include "measure/rows/row_writer.hpp"

namespace tidemark {

// What the two ways to compare have in common.

constexpr const char* k_difference_column = "tidemark_difference";

struct ColumnPair {
  PairedColumn left;
  PairedColumn right;
};

/// The columns of two datasets that are held against each other.
struct Pairing {
  Dataset& left;
  Dataset& right;
  std::vector<ColumnPair> key{};
  std::vector<ColumnPair> others{};

  /// A subquery of one side's cells.
  [[nodiscard]] std::string left_cells() const;
  [[nodiscard]] std::string right_cells() const;
};

// Each fills in the rows of `found`. Throws QueryError, and Error if a key is there twice.
void compare_by_key(const Pairing& pairing, const CompareRequest& request, Differences& found);
void compare_whole_rows(const Pairing& pairing, const CompareRequest& request, Differences& found);

/// Writes the file of the request, if it has one.
void write_different_rows(Engine& engine, const OutputRows& rows, const CompareRequest& request, Differences& found);

[[nodiscard]] inline std::size_t count_in(const Node& cell) { return static_cast<std::size_t>(cell.number_or(0)); }

}  // namespace tidemark
