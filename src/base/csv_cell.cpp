#include "base/csv_cell.hpp"

#include "base/text.hpp"

namespace tidemark {

std::string harmless_cell(std::string text) {
  if (is_like_formula(text)) text.insert(0, "'");
  Names lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n");
}

std::string csv_text_cell(const std::string& raw) {
  const std::string text = harmless_cell(raw);
  // Semicolons too, since some spreadsheets split on them and would find a formula behind one.
  return text.find_first_of(",;\"\n") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace tidemark
