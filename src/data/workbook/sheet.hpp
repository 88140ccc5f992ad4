#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace tidemark {

struct SheetChoice {
  std::string path;
  std::string name;                 ///< What the user calls the workbook.
  std::string sheet;                ///< Empty where the workbook is to have only one.
  std::string how_to_choose;        ///< A hint.
  bool has_decimal_commas = false;  ///< Its text cells do, so that its number cells must be written alike.
  bool keeps_totals = false;
};

struct WrittenSheet {
  /// For each field, the last line in which its cell is a number, a date or a flag. It is 0 if there is none.
  std::vector<std::size_t> last_line_not_of_text{};
  Names notices{};
};

/// Each sheet's name, and whether it is hidden. `name` is what the user calls the workbook. Throws Error.
[[nodiscard]] std::vector<std::pair<std::string, bool>> list_sheets(const std::string& path, const std::string& name);

/// Writes the values of a sheet  of an .xlsx file, separated by commas. Each row has the line of its number, unless a
/// cell above it has line breaks. Throws Error.
[[nodiscard]] WrittenSheet write_sheet_as_csv(const SheetChoice& choice, const std::string& target);

}  // namespace tidemark
