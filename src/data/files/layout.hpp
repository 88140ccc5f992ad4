#pragma once

#include <string>

#include "data/files/plain_file.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// The shape of a delimited file. DuckDB's own sniffer is never asked: it answers a ragged file by skipping rows or by
/// reading it as one column, and says nothing.
struct Layout {
  char delimiter = ',';
  std::size_t skipped = 0;       ///< Lines above the header.
  Names names{};                 ///< One for each field. Empty for a trailing field that has neither a name nor values.
  bool padded = false;           ///< A space follows each delimiter, and is no part of the cell.
  bool has_header = true;        ///< Without one, `skipped` are the lines above the first row.
  std::size_t dropped_rows = 0;  ///< At the end: a row of totals, and any notes below it.
  bool needs_tidying = false;    ///< DuckDB would misread or refuse the file as it is.

  [[nodiscard]] std::size_t lines_above_rows() const { return skipped + (has_header ? 1 : 0); }
};

constexpr std::size_t k_max_columns = 10'000;
[[nodiscard]] Error too_many_columns(const Location& where);

/// Works out what `source` does not say. Adds to `notices` what it leaves out, and throws Error where it is in doubt.
[[nodiscard]] Layout find_layout(const PlainFile& file, const Source& source, Names& notices);

/// Writes the file's rows to `target` below a plain header, with plain line ends and no lines of only spaces.
/// Each row keeps its line number.
void write_tidy_copy(const std::string& path, const Layout& layout, Quoting quoting, const std::string& target);

}  // namespace tidemark
