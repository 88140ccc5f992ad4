#pragma once

#include <string>

namespace tidemark {

struct SheetChoice {
  std::string path;
  std::string name;           ///< What the user calls the workbook.
  std::string sheet;          ///< Empty where the workbook is to have only one.
  std::string how_to_choose;  ///< A hint.
};

/// Writes the values of a sheet of an .xlsx file, separated by commas. Each row has the line of its number, unless a
/// cell above it has line breaks. Throws Error.
void write_sheet_as_csv(const SheetChoice& choice, const std::string& target);

}  // namespace tidemark
