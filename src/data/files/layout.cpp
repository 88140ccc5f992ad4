#include "data/files/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "base/json.hpp"
#include "base/mistakes.hpp"
#include "base/written_time.hpp"
#include "data/files/kinds.hpp"
#include "data/files/written_number.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_sample_lines = 200;
constexpr std::size_t k_title_lines = 20;
constexpr std::size_t k_most_footer_lines = 10;

/// One row as written. It spans several lines where a quoted cell has line breaks.
struct Line {
  std::string raw;
  Names cells;

  [[nodiscard]] bool blank() const { return cells.size() == 1 && trim(raw).empty(); }
  [[nodiscard]] std::size_t filled() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](const std::string& cell) { return !trim(cell).empty(); }));
  }
};
using Lines = std::vector<Line>;

/// Finds where rows and cells end, which is all that is needed to see a file's shape. DuckDB reads the values.
bool read_line(std::streambuf& in, char delimiter, Line& line, Quoting quoting) {
  constexpr int k_end = std::char_traits<char>::eof();
  line.raw.clear();
  line.cells.assign(1, {});
  if (in.sgetc() == k_end) return false;
  bool quoted = false;
  for (int next = in.sbumpc(); next != k_end; next = in.sbumpc()) {
    const auto c = static_cast<char>(next);
    if (!quoted && (c == '\n' || c == '\r')) {
      if (c == '\r' && in.sgetc() == '\n') in.sbumpc();
      break;
    }
    line.raw += c;
    if (quoted && (quoting == Quoting::backslash ? c == '\\' && in.sgetc() != k_end : c == '"' && in.sgetc() == '"')) {
      line.raw += static_cast<char>(in.sbumpc());
      line.cells.back() += line.raw.back();
    } else if (c == '"' && quoting != Quoting::none && (quoted || trim(line.cells.back()).empty())) {
      quoted = !quoted;
    } else if (c == delimiter && !quoted) {
      line.cells.emplace_back();
    } else {
      line.cells.back() += c;
    }
  }
  return true;
}

Lines read_lines(const std::string& text, char delimiter, Quoting quoting, std::size_t most) {
  std::stringbuf in{text};
  Lines lines;
  for (Line line; lines.size() < most && read_line(in, delimiter, line, quoting);) lines.push_back(line);
  return lines;
}

bool is_value(const std::string& cell) {
  return std::ranges::any_of(cell, is_digit) &&
         (parse_written_number(cell, '.') || parse_written_number(cell, ',') || looks_like_time(cell));
}
bool has_values(const Line& line) { return std::ranges::any_of(line.cells, is_value); }
bool could_be_header(const Line& line) { return line.filled() > 0 && !has_values(line); }

/// Whether `above` has a word over every value of `below`.
bool labels(const Line& above, const Line& below) {
  for (std::size_t i = 0; i < below.cells.size(); ++i) {
    const std::string_view word = trim(above.cells[i]);
    if (is_value(below.cells[i]) && !looks_like_time(below.cells[i]) && (word.empty() || is_null_word(word)))
      return false;
  }
  return could_be_header(above) && has_values(below);
}

struct Shape {
  char delimiter = ',';
  Lines lines{};
  std::size_t width = 1;
  std::vector<std::size_t> rows{};  ///< The lines that have that width and some content.
};

Shape shape_with(char delimiter, const PlainFile& file, const Source& source, std::size_t skip) {
  Shape shape{delimiter, read_lines(file.head, delimiter, source.reading.quoting, skip + k_sample_lines)};
  if (!file.whole && shape.lines.size() > 1) shape.lines.pop_back();  // It may be cut off.
  std::map<std::size_t, std::vector<std::size_t>> by_width;
  for (std::size_t i = skip; i < shape.lines.size(); ++i) {
    if (shape.lines[i].filled() > 0) by_width[shape.lines[i].cells.size()].push_back(i);
  }
  for (const auto& [width, rows] : by_width) {
    const bool ahead = rows.size() > shape.rows.size() || (rows.size() == shape.rows.size() && rows[0] < shape.rows[0]);
    // A stray comma in a file of one column does not make two.
    const bool starts_table = rows.size() > 1 || !by_width.contains(1) || rows[0] < by_width.at(1)[0];
    const auto is_later = [first = rows[0]](std::size_t line) { return line > first; };
    const bool outnumbered = by_width.contains(1) && by_width.at(1)[0] < rows[0] &&
                             static_cast<std::size_t>(std::ranges::count_if(by_width.at(1), is_later)) > rows.size();
    if (width > 1 && ahead && starts_table && !outnumbered) {
      shape.width = width;
      shape.rows = rows;
    }
  }
  if (shape.width == 1 && by_width.contains(1)) shape.rows = by_width.at(1);
  return shape;
}

Shape best_shape(const PlainFile& file, const Source& source, char given, std::size_t skip) {
  if (given != 0) return shape_with(given, file, source, skip);
  Shape best = shape_with(',', file, source, skip);
  for (const char delimiter : {';', '\t', '|'}) {
    Shape shape = shape_with(delimiter, file, source, skip);
    const bool ahead =
        best.width == 1 || std::pair{shape.rows.size(), shape.width} > std::pair{best.rows.size(), best.width};
    if (shape.width > 1 && ahead) best = std::move(shape);
  }
  return best;
}

/// Finds the header among the first lines. Titles and export details can be as wide as the table, since spreadsheets
/// pad them with delimiters. Lines are skipped only on evidence; without it, the user is asked.
class HeaderSearch {
 public:
  HeaderSearch(const Shape& shape, const PlainFile& file, const Source& source)
      : shape_{shape}, file_{file}, source_{source} {}

  [[nodiscard]] std::size_t find() const {
    const std::size_t first = shape_.rows[0];
    if (first > 0 && only_data_ends_in_delimiter()) return first - 1;
    std::size_t at = after_blank_line();
    while (at + 1 < count() && shape_.rows[at] < k_title_lines && could_be_header(row(at + 1)) && is_title(at)) ++at;
    const auto values = static_cast<std::size_t>(std::ranges::count_if(row(at).cells, is_value));
    if (at == 0 && first > 0 && may_be_header_of_other_width(values > 0)) {
      throw Error{{file_.name, static_cast<int>(first) + 1},
                  fmt::format("line {} has {}, and the line above it {}", first + 1, counted(shape_.width, "field"),
                              shape_.lines[first - 1].cells.size()),
                  "mend the header; or if that line is a title, " + skip_to(0) + "; or for one column, " +
                      source_.advice("delimiter", "tab")};
    }
    if (values == row(at).filled() || (values > 0 && shape_.rows[at] > 0)) {
      throw Error{
          place(at), "this line should be the header, but it holds numbers or dates",
          "if the file has no header, " + source_.advice("header", "false") + "; or if this is one, " + skip_to(at)};
    }
    for (std::size_t next = at + 1; next <= at + 3; ++next) {
      if (labels_all_below(next) && (next == at + 1 || could_be_header(row(next - 1)))) in_doubt(at, next);
    }
    return shape_.rows[at];
  }

 private:
  [[nodiscard]] std::size_t count() const { return shape_.rows.size(); }
  [[nodiscard]] const Line& row(std::size_t i) const { return shape_.lines[shape_.rows[i]]; }
  [[nodiscard]] Location place(std::size_t i) const { return {file_.name, static_cast<int>(shape_.rows[i]) + 1}; }
  [[nodiscard]] std::string skip_to(std::size_t i) const {
    return source_.advice("skip", std::to_string(shape_.rows[i]));
  }

  [[noreturn]] void in_doubt(std::size_t header, std::size_t other) const {
    throw error_about_cells(
        place(other),
        "this line has words, " + source_.quote_cell(row(other).raw) +
            ", where later ones have numbers, so it may be units or a second header",
        "remove it; or if it is the header, " + skip_to(other) + "; or if it is data, " + skip_to(header));
  }

  [[nodiscard]] bool only_data_ends_in_delimiter() const {
    const Line& above = shape_.lines[shape_.rows[0] - 1];
    const auto ends_empty = [&](std::size_t line) { return shape_.lines[line].cells.back().empty(); };
    return above.cells.size() + 1 == shape_.width && std::ranges::all_of(shape_.rows, ends_empty) &&
           could_be_header(above) && (has_values(row(0)) || shape_.width > 2);
  }

  [[nodiscard]] bool may_be_header_of_other_width(bool holds_values) const {
    const Line& above = shape_.lines[shape_.rows[0] - 1];
    const bool like_names = above.cells.size() > 1 || (above.filled() == 1 && !contains(trim(above.raw), " ") &&
                                                       !lower(above.raw).starts_with("sep="));
    return like_names && could_be_header(above) && (holds_values || count() == 1 || !labels(row(0), row(1)));
  }

  [[nodiscard]] bool is_title(std::size_t i) const {
    const bool unnamed_index = row(i).filled() + 1 == shape_.width && trim(row(i).cells[0]).empty();
    return row(i).raw.starts_with("# ") ||
           (2 * row(i).filled() <= shape_.width && row(i).filled() < row(i + 1).filled() && !unnamed_index);
  }

  /// Whether the row has words over a column that holds nothing but values further down.
  [[nodiscard]] bool labels_all_below(std::size_t i) const {
    if (shape_.width == 1 || i + 1 >= count() || !could_be_header(row(i))) return false;
    for (std::size_t column = 0; column < shape_.width; ++column) {
      const auto fits = [&](std::size_t line) {
        return is_value(shape_.lines[line].cells[column]) || is_null_word(shape_.lines[line].cells[column]);
      };
      const bool labelled = is_value(row(i + 1).cells[column]) && !is_null_word(row(i).cells[column]);
      if (labelled && std::all_of(shape_.rows.begin() + static_cast<std::ptrdiff_t>(i) + 1, shape_.rows.end(), fits))
        return true;
    }
    return false;
  }

  /// The last row near the top that starts a table after a blank line, or 0.
  [[nodiscard]] std::size_t after_blank_line() const {
    std::size_t at = 0;
    for (std::size_t i = 1; i + 1 < count() && shape_.rows[i] < k_title_lines; ++i) {
      if (shape_.lines[shape_.rows[i] - 1].filled() > 0 || !labels(row(i), row(i + 1))) continue;
      // With values in the same columns above the blank line, this may be one table with an odd row in it.
      if (std::ranges::equal(row(i - 1).cells, row(i + 1).cells, {}, is_value, is_value)) in_doubt(at, i);
      at = i;
    }
    return at;
  }

  const Shape& shape_;
  const PlainFile& file_;
  const Source& source_;
};

Names column_names(const Shape& shape, std::size_t header, const PlainFile& file) {
  const Location where{file.name, static_cast<int>(header) + 1};
  const Names& cells = shape.lines[header].cells;
  if (cells.size() > k_max_columns) throw too_many_columns(where);
  Names names;
  std::map<std::string, std::size_t> uses;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::string name{trim(replace_all(cells[i], "\u00A0", " "))};
    const auto has_cell = [&](std::size_t line) {
      return i < shape.width && !trim(shape.lines[line].cells[i]).empty();
    };
    if (name.empty() && std::ranges::any_of(shape.rows, has_cell)) name = fmt::format("column{}", i + 1);
    ++uses[lower(name)];
    names.push_back(name);
  }
  // Neither keeps the name, so that no metric reads one of them by chance.
  std::map<std::string, std::size_t> numbered;
  for (std::string& name : names) {
    if (!name.empty() && uses[lower(name)] > 1) name = numbered_name(name, ++numbered[lower(name)]);
  }
  return names;
}

/// How many rows there are from a row of totals to the end. Only notes may follow it. It is 0 if there is none.
std::size_t rows_from_totals(const PlainFile& file, const Shape& shape, std::size_t header) {
  static const Names k_labels{"total",         "totals",   "grand total",    "sum",    "summe",  "gesamt",
                              "gesamtsumme",   "ergebnis", "gesamtergebnis", "totaal", "totale", "total général",
                              "total general", "totalt",   "razem"};
  if (shape.width == 1 || shape.rows.back() == header) return 0;
  const auto label = [](const Line& line) {
    const auto first = std::ranges::find_if(line.cells, [](const std::string& cell) { return !trim(cell).empty(); });
    return first == line.cells.end() ? "" : replace_all(lower(trim(*first)), ":", "");
  };
  Names lines = split(replace_all(file.tail, "\r", "\n"), '\n');
  std::erase_if(lines, [&](const std::string& line) {
    return line.find_first_not_of(std::string{" \t\""} + shape.delimiter) == std::string::npos;
  });
  for (std::size_t rows = 1; rows <= std::min(lines.size(), k_most_footer_lines); ++rows) {
    const Line last = read_lines(lines[lines.size() - rows], shape.delimiter, Quoting::doubled, 1)[0];
    // Where other rows have the same word, it is a value like any other.
    const auto is_namesake = [&](const Line& line) { return label(line) == label(last) && line.raw != last.raw; };
    if (is_one_of(label(last), k_labels) && (rows == 1 || has_values(last)))
      return std::ranges::none_of(shape.lines, is_namesake) ? rows : 0;
    const bool is_note = last.filled() == 1 || (last.filled() == 2 && trim(last.cells[0]).ends_with(':'));
    if (!is_note) break;
  }
  return 0;
}

std::size_t dropped_totals(const PlainFile& file, const Shape& shape, std::size_t header, const Source& source) {
  const std::size_t rows = source.reading.totals == Totals::keep ? 0 : rows_from_totals(file, shape, header);
  if (rows == 0 || source.reading.totals == Totals::drop) return rows;
  throw Error{{file.name},
              "the last row looks like a row of totals, which would be counted as data",
              source.advice("totals", "drop") + ", or keep if it is data"};
}

/// Nothing is taken for a title, since no header shows where the table starts.
Layout without_header(const Shape& shape, const PlainFile& file, const Source& source, std::size_t lines_above) {
  if (shape.width > k_max_columns) throw too_many_columns({file.name, 1});
  Layout layout{
      .delimiter = shape.delimiter, .skipped = source.reading.skip.value_or(lines_above), .has_header = false};
  while (layout.names.size() < shape.width) layout.names.push_back(fmt::format("column{}", layout.names.size() + 1));
  layout.dropped_rows = dropped_totals(file, shape, shape.rows[0], source);
  layout.needs_tidying = layout.skipped > 0 || layout.dropped_rows > 0;
  return layout;
}

}  // namespace

Error too_many_columns(const Location& where) { return {where, "the file has more than the limit of 10,000 columns"}; }

Layout find_layout(const PlainFile& file, const Source& source, Names& notices) {
  const std::string_view first_line = std::string_view{file.head}.substr(0, file.head.find_first_of("\r\n"));
  if (!file.whole && first_line.size() + 3 >= file.head.size())
    throw Error{{file.name, 1},
                "the first line is longer than the limit of 1 MB",
                "check that this is a table, and has line ends"};
  const bool has_sep_line = first_line.size() == 5 && lower(first_line).starts_with("sep=");
  const char given = source.reading.delimiter == 0 && has_sep_line ? first_line[4] : source.reading.delimiter;
  const Shape shape = best_shape(file, source, given, source.reading.skip.value_or(has_sep_line ? 1 : 0));
  if (contains(first_line, std::string_view{"\0", 1}) ||
      !is_utf8(first_line.substr(0, first_line.find_last_of(",;\t|") + 1))) {
    throw Error{{file.name, 1},
                "this is not UTF-8 text",
                "name its encoding: " + source.advice("encoding", "utf-16") + ", for example, or windows-1252"};
  }
  if (shape.rows.empty())
    throw Error{{file.name}, "the file is empty: it has not even a header", "check the job that writes it"};

  if (!source.reading.has_header) return without_header(shape, file, source, has_sep_line ? 1 : 0);
  Layout layout{.delimiter = shape.delimiter};
  layout.skipped = source.reading.skip ? *source.reading.skip : HeaderSearch{shape, file, source}.find();
  while (shape.lines[layout.skipped].filled() == 0) ++layout.skipped;
  const Line& header = shape.lines[layout.skipped];
  if (!is_utf8(header.raw)) {
    throw Error{{file.name, static_cast<int>(layout.skipped) + 1},
                "this is not UTF-8 text",
                "name its encoding: " + source.advice("encoding", "windows-1252") + ", for example"};
  }
  layout.names = column_names(shape, layout.skipped, file);
  layout.padded = header.cells.size() > 1 && std::all_of(header.cells.begin() + 1, header.cells.end(),
                                                         [](const std::string& cell) { return cell.starts_with(' '); });
  if (!source.reading.skip && layout.skipped > (has_sep_line ? 1U : 0U)) {
    notices.push_back(fmt::format("{}: skipped {} above the header", file.name, counted(layout.skipped, "line")));
  }
  if (!source.reading.skip && has_values(header))
    notices.push_back(file.name +
                      ": took the first line as the header, though it holds numbers or dates; if it is a row, " +
                      source.advice("header", "false"));
  layout.dropped_rows = dropped_totals(file, shape, layout.skipped, source);
  layout.needs_tidying =
      layout.skipped > 0 || layout.dropped_rows > 0 || header.raw.find_first_of("\r\n") != std::string::npos;
  return layout;
}

void write_tidy_copy(const std::string& path, const Layout& layout, Quoting quoting, const std::string& target) {
  std::ifstream in{path, std::ios::binary};
  if (!in) throw_system_error(path, "read");
  std::ofstream out{target, std::ios::binary};
  std::deque<std::string> held(
      1);  // The last rows with content, which may turn out to be dropped, each with its blank lines.
  std::size_t number = 0;
  for (Line line; read_line(*in.rdbuf(), layout.delimiter, line, quoting) && out; ++number) {
    if (number < layout.lines_above_rows()) {
      out << join(Names(layout.names.size(), "-"), {&layout.delimiter, 1}) << '\n';
      continue;
    }
    if (line.filled() > 0) held.emplace_back();
    held.back().append(line.blank() ? "" : line.raw).append("\n");
    for (; held.size() > layout.dropped_rows + 1; held.pop_front()) out << held.front();
  }
  if (held.size() > layout.dropped_rows) out << held.front();
  if (!out.flush()) throw_system_error(target, "write");
}

}  // namespace tidemark
