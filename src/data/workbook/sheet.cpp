#include "data/workbook/sheet.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <optional>

#include "base/files.hpp"
#include "data/workbook/book.hpp"

namespace tidemark {
namespace {

// As in Excel.
constexpr std::size_t k_sheet_rows = 1'048'576;
constexpr std::size_t k_sheet_columns = 16'384;
const Names k_text_types{"s", "inlineStr", "str"};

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

/// Without an exponent, which a number with a decimal comma cannot have.
std::string with_decimal_comma(const std::string& text) {
  const std::optional<double> number =
      text.find_first_of(".e") != std::string::npos ? parse_number(text) : std::nullopt;
  if (!number) return text;
  std::array<char, 400> digits{};  // A double has at most some 330 on either side of its mark.
  const char* end = std::to_chars(digits.begin(), digits.end(), *number, std::chars_format::fixed).ptr;
  return replace_all({digits.cbegin(), end}, ".", ",");
}

std::vector<CellRange> merged_ranges(const std::string& after_rows) {
  static const RE2 k_merged{R"re(<(?:[\w.-]+:)?mergeCell\s[^>]*?ref=["']([^"']*))re"};
  std::vector<CellRange> ranges;
  re2::StringPiece rest{after_rows};
  for (std::string reference; RE2::FindAndConsume(&rest, k_merged, &reference);)
    ranges.push_back(CellRange::parse(reference));
  return ranges;
}

std::string quoted_cell(const std::string& text) {
  // A space after each comma would pass for padding.
  const bool is_plain = text.find_first_of(",\"\r\n") == std::string::npos && !text.starts_with(' ');
  return is_plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

/// Holds the rows until the last has shown how wide the table is.
class SheetRows {
 public:
  SheetRows(const Archive& archive, const Book& book, const SheetChoice& choice)
      : archive_{archive}, book_{book}, choice_{choice}, name_{choice.name} {}

  void add(pugi::xml_node row) {
    const std::size_t number = row.attribute("r").as_ullong(last_row_ + 1);
    if (number <= last_row_ || number > k_sheet_rows) throw archive_.damaged("its rows are out of order");
    last_row_ = number;
    Line line{number};
    std::size_t column = 0;
    for (const pugi::xml_node cell : row) {
      if (local_name(cell.name()) != "c") continue;
      const std::size_t stated = CellRange::parse(cell.attribute("r").value()).first_column;
      if (stated > k_sheet_columns || (stated != 0 && stated <= column))
        throw archive_.damaged("its cells are out of order");
      column = stated == 0 ? column + 1 : stated;
      if (column > k_sheet_columns) throw archive_.damaged("a row has too many cells");
      const std::string text = text_of(cell);
      if (text.empty()) continue;
      if (!is_text(cell)) last_row_not_of_text_[column] = number;
      line.cells.append(column - std::max<std::size_t>(line.last, 1), k_between).append(text);
      line.last = column;
      first_ = std::min(first_, column);
      archive_.limit().check(bytes_ + line.cells.size());  // One shared string may stand in every cell.
    }
    if (line.last == 0) return;
    bytes_ += line.cells.size();
    last_ = std::max(last_, line.last);
    lines_.push_back(std::move(line));
  }

  /// XlsxWriter saves 0 for each formula whose value it is not told, and asks the spreadsheet to compute them all.
  void require_computed() const {
    if (book_.wants_computing && formula_of_zero_ && !has_computed_formula_) throw never_computed(*formula_of_zero_);
  }

  void drop_totals(const CellRange& totals) {
    const auto line = line_from(totals.first_row);
    if (line == lines_.end() || line->number != totals.first_row) return;
    Names cells = split(line->cells, k_between);
    for (std::size_t column = std::max<std::size_t>(totals.first_column, 1);
         column <= std::min(totals.last_column, cells.size()); ++column)
      cells[column - 1].clear();
    line->cells = join(cells, {&k_between, 1});
    if (line->cells.find_first_not_of(k_between) == std::string::npos) lines_.erase(line);
    written_.notices.push_back(
        fmt::format("{}: left out row {}, which its table declares as totals", name_, totals.first_row));
  }

  /// A label that spans rows is that of each. A number that does is there once, as it is in the sheet's own sums.
  void fill_merged(const std::vector<CellRange>& ranges) {
    std::size_t spanning = 0;
    for (const CellRange& range : ranges) {
      auto line = line_from(range.first_row);
      if (range.last_row <= range.first_row || line == lines_.end() || line->number != range.first_row ||
          range.first_column == 0 || range.first_column > line->last)
        continue;
      ++spanning;
      const std::string label = split(line->cells, k_between)[range.first_column - 1];
      if (parse_number(replace_all(label, ",", "."))) continue;
      for (++line; line != lines_.end() && line->number <= range.last_row; ++line) {
        Names cells = split(line->cells, k_between);
        cells.resize(line->last = std::max(line->last, range.first_column));
        cells[range.first_column - 1] = label;
        line->cells = join(cells, {&k_between, 1});
        archive_.limit().check(bytes_ += line->cells.size());
      }
    }
    if (spanning > 0)
      written_.notices.push_back(
          fmt::format("{}: has {} over several rows; a label counts in each, and a number in the first", name_,
                      counted(spanning, "merged cell")));
  }

  WrittenSheet write(const std::string& target) && {
    if (lines_.empty()) throw Error{{name_}, "the sheet is empty: it has no columns", "check the job that writes it"};
    archive_.limit().check(bytes_ + lines_.size() * (last_ - first_));
    std::ofstream output{target, std::ios::binary};
    std::size_t written = 0;
    for (const Line& line : lines_) {
      Names cells = split(line.cells, k_between);
      cells.resize(last_);
      output << std::string(line.number - written - 1, '\n');
      for (std::size_t column = first_; column <= last_; ++column)
        output << quoted_cell(cells[column - 1]) << (column < last_ ? ',' : '\n');
      written = line.number;
    }
    if (!output.flush()) throw_system_error(target, "write");
    for (std::size_t column = first_; column <= last_; ++column)
      written_.last_line_not_of_text.push_back(last_row_not_of_text_[column]);
    return std::move(written_);
  }

 private:
  static constexpr char k_between = '\0';  // No cell has it.

  struct Line {
    std::size_t number;
    std::size_t last = 0;  // The column of its last value.
    std::string cells{};   // From the sheet's first column on.
  };

  std::vector<Line>::iterator line_from(std::size_t row) {
    return std::ranges::lower_bound(lines_, row, {}, &Line::number);
  }

  static bool is_text(pugi::xml_node cell) { return is_one_of(cell.attribute("t").value(), k_text_types); }

  [[nodiscard]] Error never_computed(const std::string& cell) const {
    return {{name_},
            fmt::format("the formula in cell {} has never been computed", excerpt(cell)),
            "open the workbook in a spreadsheet program, and save it"};
  }

  [[nodiscard]] std::string text_of(pugi::xml_node cell) {
    const std::string_view type = cell.attribute("t").value();
    if (type == "inlineStr") return text_of_string(child_named(cell, "is"));
    const pugi::xml_text value = child_named(cell, "v").text();
    const bool has_formula = !child_named(cell, "f").empty();
    if (value.empty()) return !has_formula || type == "str" ? "" : throw never_computed(cell.attribute("r").value());
    if (has_formula && std::string_view{value.get()} != "0") has_computed_formula_ = true;
    if (has_formula && !formula_of_zero_) formula_of_zero_ = cell.attribute("r").value();
    if (type == "s") {
      if (value.as_ullong() >= book_.shared_strings.size()) throw archive_.damaged("a cell's text is missing");
      return book_.shared_strings[value.as_ullong()];
    }
    if (type == "b") return value.as_bool() ? "true" : "false";
    if (!type.empty() && type != "n") return value.get();
    const std::size_t style = cell.attribute("s").as_ullong();
    const std::string text =
        spell_number(value.get(), style < book_.formats.size() ? book_.formats[style] : NumberFormat{}, book_.epoch);
    return choice_.has_decimal_commas ? with_decimal_comma(text) : text;
  }

  const Archive& archive_;
  const Book& book_;
  const SheetChoice& choice_;
  const std::string& name_;
  WrittenSheet written_;
  std::vector<std::size_t> last_row_not_of_text_ = std::vector<std::size_t>(k_sheet_columns + 2);
  std::optional<std::string> formula_of_zero_;  // The first formula, which has 0 unless one is computed.
  bool has_computed_formula_ = false;
  std::vector<Line> lines_;
  std::size_t last_row_ = 0;
  std::size_t first_ = k_sheet_columns;
  std::size_t last_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<std::pair<std::string, bool>> list_sheets(const std::string& path, const std::string& name) {
  std::vector<std::pair<std::string, bool>> sheets;
  for (const Book::Sheet& sheet : read_book(Archive{path, name}, name).sheets)
    sheets.emplace_back(sheet.name, sheet.is_hidden);
  return sheets;
}

WrittenSheet write_sheet_as_csv(const SheetChoice& choice, const std::string& target) {
  const Archive archive{choice.path, choice.name};
  const Book book = read_book(archive, choice.name);
  const Book::Sheet& sheet = choose_sheet(book, choice);
  SheetRows rows{archive, book, choice};
  const std::string after_rows =
      archive.each(sheet.part, "sheetData", "row", [&](pugi::xml_node row) { rows.add(row); });
  rows.require_computed();
  for (const CellRange& totals : choice.keeps_totals ? std::vector<CellRange>{} : rows_of_totals(archive, sheet))
    rows.drop_totals(totals);
  rows.fill_merged(merged_ranges(after_rows));
  return std::move(rows).write(target);
}

}  // namespace tidemark
