#pragma once

#include <vector>

#include "data/workbook/archive.hpp"
#include "data/workbook/number_format.hpp"

namespace tidemark {

/// What a workbook's sheets have in common.
struct Book {
  struct Sheet {
    std::string name;
    std::string part;
    bool is_hidden = false;
  };
  std::vector<Sheet> sheets{};  ///< Without those that only hold a chart.
  Epoch epoch = Epoch::of_1900;
  bool wants_computing = false;  ///< It says that the values saved with its formulas are not to be trusted.
  Names shared_strings{};
  std::vector<NumberFormat> formats{};  ///< By a cell's style.
};

/// Throws Error, also if the archive of that name holds no workbook.
[[nodiscard]] Book read_book(const Archive& archive, const std::string& name);

/// A block of cells. Rows and columns count from 1.
struct CellRange {
  std::size_t first_column = 0;
  std::size_t first_row = 0;
  std::size_t last_column = 0;
  std::size_t last_row = 0;

  /// Reads the likes of A2:B4, or of one cell. What is missing is 0.
  [[nodiscard]] static CellRange parse(std::string_view reference);
};

/// Those that the sheet's tables declare as such. Throws Error.
[[nodiscard]] std::vector<CellRange> rows_of_totals(const Archive& archive, const Book::Sheet& sheet);

/// Of a shared or an inline string, which may be in runs of several fonts.
[[nodiscard]] std::string text_of_string(pugi::xml_node string);

}  // namespace tidemark
