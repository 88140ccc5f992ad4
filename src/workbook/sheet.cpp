#include "workbook/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/files.hpp"
#include "workbook/book.hpp"

namespace tidemark {
namespace {

// As in Excel.
constexpr std::size_t k_sheet_rows = 1'048'576;
constexpr std::size_t k_sheet_columns = 16'384;

const Book::Sheet& choose_sheet(const Book& book, const SheetChoice& choice) {
  Names visible;
  for (const Book::Sheet& sheet : book.sheets) {
    if (!sheet.is_hidden) visible.push_back(sheet.name);
  }
  if (choice.sheet.empty() && visible.size() != 1) {
    throw Error{{choice.name},
                visible.empty() ? "the workbook shows no sheet"
                                : "the workbook has several sheets: " + printable(join(visible, ", ")),
                choice.how_to_choose};
  }
  const std::string wanted = lower(choice.sheet.empty() ? visible[0] : choice.sheet);
  const auto found =
      std::ranges::find_if(book.sheets, [&](const Book::Sheet& sheet) { return lower(sheet.name) == wanted; });
  if (found == book.sheets.end())
    throw Error{{choice.name}, "there is no sheet " + excerpt(choice.sheet), suggest(choice.sheet, visible)};
  return *found;
}

/// From 1, for a reference such as AB12. It is 0 without one.
std::size_t column_number(std::string_view reference) {
  std::size_t number = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter < 'A' || letter > 'Z') break;
    number = number * 26 + static_cast<std::size_t>(letter - 'A' + 1);
  }
  return number;
}

std::string quoted_cell(const std::string& text) {
  // A space after each comma would pass for padding.
  const bool is_plain = text.find_first_of(",\"\r\n") == std::string::npos && !text.starts_with(' ');
  return is_plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

/// Holds the rows until the last has shown how wide the table is.
class SheetRows {
 public:
  SheetRows(const Archive& archive, const Book& book, const std::string& name)
      : archive_{archive}, book_{book}, name_{name} {}

  void add(pugi::xml_node row) {
    const std::size_t number = row.attribute("r").as_ullong(last_row_ + 1);
    if (number <= last_row_ || number > k_sheet_rows) throw archive_.damaged("its rows are out of order");
    last_row_ = number;
    Line line{number};
    std::size_t column = 0;
    for (const pugi::xml_node cell : row) {
      if (local_name(cell.name()) != "c") continue;
      const std::size_t stated = column_number(cell.attribute("r").value());
      if (stated > k_sheet_columns || (stated != 0 && stated <= column))
        throw archive_.damaged("its cells are out of order");
      column = stated == 0 ? column + 1 : stated;
      const std::string text = text_of(cell);
      if (text.empty()) continue;
      if (line.first == 0) line.first = line.last = column;
      line.cells.append(column - line.last, ',').append(quoted_cell(text));
      line.last = column;
      archive_.limit().check(bytes_ + line.cells.size());  // One shared string may stand in every cell.
    }
    if (line.first == 0) return;
    bytes_ += line.cells.size();
    first_ = std::min(first_, line.first);
    last_ = std::max(last_, line.last);
    lines_.push_back(std::move(line));
  }

  void write(const std::string& target) const {
    if (lines_.empty()) throw Error{{name_}, "the sheet is empty: it has no columns", "check the job that writes it"};
    archive_.limit().check(bytes_ + lines_.size() * (last_ - first_));
    std::ofstream output{target, std::ios::binary};
    std::size_t written = 0;
    for (const Line& line : lines_) {
      output << std::string(line.number - written - 1, '\n') << std::string(line.first - first_, ',') << line.cells
             << std::string(last_ - line.last, ',') << '\n';
      written = line.number;
    }
    if (!output.flush()) throw_system_error(target, "write");
  }

 private:
  struct Line {
    std::size_t number;
    std::size_t first = 0;  // The columns of its first and last value.
    std::size_t last = 0;
    std::string cells{};
  };

  [[nodiscard]] std::string text_of(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").value();
    if (type == "inlineStr") return text_of_string(child_named(cell, "is"));
    const pugi::xml_text value = child_named(cell, "v").text();
    const bool has_formula = !child_named(cell, "f").empty();
    // XlsxWriter saves 0 for each formula, and asks the spreadsheet to compute them all.
    if (value.empty() || (has_formula && book_.wants_computing && std::string_view{value.get()} == "0")) {
      if (!has_formula || (value.empty() && type == "str")) return {};
      throw Error{{name_},
                  fmt::format("the formula in cell {} has never been computed", excerpt(cell.attribute("r").value())),
                  "open the workbook in a spreadsheet program, and save it"};
    }
    if (type == "s") {
      if (value.as_ullong() >= book_.shared_strings.size()) throw archive_.damaged("a cell's text is missing");
      return book_.shared_strings[value.as_ullong()];
    }
    if (type == "b") return value.as_bool() ? "true" : "false";
    if (!type.empty() && type != "n") return value.get();
    const std::size_t style = cell.attribute("s").as_ullong();
    return spell_number(value.get(), style < book_.formats.size() ? book_.formats[style] : NumberFormat{}, book_.epoch);
  }

  const Archive& archive_;
  const Book& book_;
  const std::string& name_;
  std::vector<Line> lines_;
  std::size_t last_row_ = 0;
  std::size_t first_ = k_sheet_columns;
  std::size_t last_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

void write_sheet_as_csv(const SheetChoice& choice, const std::string& target) {
  const Archive archive{choice.path, choice.name};
  const std::optional<Book> book = read_book(archive);
  if (!book)
    throw Error{{choice.name},
                "this is a zip archive, or a spreadsheet of another kind than .xlsx",
                "unpack it, or save it as .xlsx or CSV"};
  SheetRows rows{archive, *book, choice.name};
  archive.each(choose_sheet(*book, choice).part, "sheetData", "row", [&](pugi::xml_node row) { rows.add(row); });
  rows.write(target);
}

}  // namespace tidemark
