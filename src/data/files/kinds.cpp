#include "data/files/kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/files/written_number.hpp"

namespace tidemark {
namespace {

using Cells = std::vector<Cell>;
constexpr std::size_t k_longest_integer = 38;  // What DuckDB's HUGEINT always holds.

template <class Test>
bool all_cells(const Cells& cells, const Test& test) {
  return std::ranges::all_of(cells, [&](const Cell& cell) { return static_cast<bool>(test(cell.text)); });
}

template <class Test>
std::size_t rows_where(const Cells& cells, const Test& test) {
  std::size_t rows = 0;
  for (const Cell& cell : cells) rows += test(cell) ? cell.count : 0;
  return rows;
}

bool is_integer(std::string_view text) {
  text = trim(text);
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return !take_digits(text).empty() && text.empty();
}

Guess doubtful(Kind leaning, Message cause, std::string hint) {
  return {.kind = Kind::text,
          .leaning = leaning,
          .doubt = Doubt::as_value,
          .cause = std::move(cause),
          .hint = std::move(hint)};
}

std::optional<Guess> numbers_with(char decimal, char evidence, const Cells& cells) {
  Guess guess{.kind = Kind::number, .decimal = decimal, .evidence = evidence};
  if (decimal == '.' && all_cells(cells, parse_number)) guess.decimal = 0;
  guess.whole = all_cells(cells, is_integer);
  for (const Cell& cell : cells) {
    const double value =
        (guess.decimal == 0 ? parse_number(cell.text) : parse_written_number(cell.text, decimal)).value_or(0);
    guess.non_finite = guess.non_finite || !std::isfinite(value);
    guess.huge = guess.huge || (std::isfinite(value) && std::abs(value) >= k_exact_limit);
    if (guess.whole && cell.text.size() > k_longest_integer) return std::nullopt;
  }
  return guess;
}

/// Most columns of numbers are short whole ones, which read alike with any decimal mark.
bool is_short_integer(std::string_view text) {
  constexpr std::size_t k_sure_digits = 15;
  return text.size() <= k_sure_digits && is_integer(text) && !has_leading_zero(text);
}

std::optional<Guess> guess_numbers(const Cells& cells, const Clues& clues, const Source& source) {
  const char mark = source.reading.decimal != 0 ? source.reading.decimal : clues.decimal;
  if (mark != ',' && all_cells(cells, is_short_integer)) return Guess{.kind = Kind::number, .whole = true};
  const auto reads_with = [&](char decimal) {
    return all_cells(cells, [&](std::string_view text) {
      return !has_leading_zero(text) && ((decimal == '.' && parse_number(text)) || parse_written_number(text, decimal));
    });
  };
  if (source.reading.decimal != 0)
    return reads_with(source.reading.decimal) ? numbers_with(source.reading.decimal, 0, cells) : std::nullopt;
  const bool point = reads_with('.');
  const auto marked =
      std::ranges::find_if(cells, [](const Cell& cell) { return cell.text.find_first_of(".,") != std::string::npos; });
  if (marked == cells.end())
    return point ? numbers_with(clues.decimal != 0 ? clues.decimal : '.', 0, cells) : std::nullopt;
  if (!reads_with(',')) return point ? numbers_with('.', '.', cells) : std::nullopt;

  const bool has_comma = !all_cells(cells, [](std::string_view text) { return !contains(text, ","); });
  if (!point && !has_comma) return std::nullopt;  // Such as 192.168.100.200.
  if (!point && clues.delimiter != ',') return numbers_with(',', ',', cells);
  if (point && clues.decimal != 0) return numbers_with(clues.decimal, 0, cells);
  if (point && !has_comma && clues.delimiter != ';') return numbers_with('.', 0, cells);
  return doubtful(Kind::number, holds(*marked, source) + ", and the decimal mark is not certain",
                  source.advice("decimal", point ? "." : ",") + (point ? " or ','" : ""));
}

std::optional<Guess> guess_times(const Cells& cells, const Source& source) {
  const Zone utc;
  Guess guess{.kind = Kind::time,
              .whole = all_cells(cells, [](std::string_view text) { return !contains(text, ":"); })};
  const auto reads_with = [&](DateOrder order) {
    return all_cells(cells, [&](std::string_view text) { return parse_written_time(text, utc, order); });
  };
  const bool year_last = source.reading.date_format.starts_with("%d") || source.reading.date_format.starts_with("%m");
  if (!year_last && reads_with(DateOrder::unknown)) return guess;
  if (!source.reading.date_format.empty()) {
    // A format for the date settles the order also for columns that add a time of day.
    guess.order = source.reading.date_format.find("%d") < source.reading.date_format.find("%m")
                      ? DateOrder::day_first
                      : DateOrder::month_first;
    return year_last && reads_with(guess.order) ? std::optional{guess} : std::nullopt;
  }
  const bool day_first = reads_with(DateOrder::day_first);
  if (day_first != reads_with(DateOrder::month_first)) {
    guess.order = day_first ? DateOrder::day_first : DateOrder::month_first;
    return guess;
  }
  if (!all_cells(cells, looks_like_time)) return std::nullopt;
  const auto unclear =
      std::ranges::find_if(cells, [&](const Cell& cell) { return !parse_written_time(cell.text, utc); });
  const char* year = day_first ? "%Y" : "%y";
  return doubtful(Kind::time, holds(*unclear, source) + ", and the order of day, month and year is not certain",
                  source.advice("date_format", fmt::format("%d/%m/{}", year)) +
                      fmt::format(", or '%m/%d/{}', or whichever it is", year));
}

/// Text that is mostly numbers or times is likely to be asked for them, so say which cell is in the way.
Guess explain_text(const Cells& cells, const Source& source) {
  const auto is_number = [&](const Cell& cell) { return looks_like_number(cell.text); };
  const auto is_time = [&](const Cell& cell) { return looks_like_time(cell.text); };
  const std::size_t rows = rows_where(cells, [](const Cell&) { return true; });
  const std::size_t words = rows_where(cells, [](const Cell& cell) { return is_null_word(cell.text); });
  const std::size_t numbers = rows_where(cells, is_number);
  const std::size_t times = rows_where(cells, is_time);
  const std::size_t values = std::max(numbers, times);
  Guess guess{.kind = Kind::text, .leaning = Kind::text};
  if (values > 0 && 2 * values + words >= rows) guess.leaning = numbers >= times ? Kind::number : Kind::time;

  const bool timed = guess.leaning == Kind::time;
  auto culprit = timed ? std::ranges::find_if_not(cells, is_time) : std::ranges::find_if_not(cells, is_number);
  if (culprit == cells.end()) {  // Each is fine alone, but they do not agree.
    culprit = std::ranges::find_if(cells, [&](const Cell& cell) {
      return timed ? !parse_written_time(cell.text, {})
                   : !parse_written_number(cell.text, source.reading.decimal == ',' ? ',' : '.');
    });
    guess.hint = timed ? "write every date in the same way, or " + source.advice("date_format", "%d/%m/%Y") +
                             " with their format"
                       : "write every number with the same decimal mark";
    if (culprit == cells.end()) culprit = cells.begin();
  } else if (is_null_word(culprit->text)) {
    guess.hint = "if that means no value, " + source.advice("null_values", std::string{culprit->text});
  } else if (has_leading_zero(culprit->text) && is_integer(culprit->text)) {
    guess.hint = "a leading zero makes it a code";
  }
  guess.cause = holds(*culprit, source);
  guess.starts_with_digits = all_cells(cells, [](std::string_view text) { return !text.empty() && is_digit(text[0]); });
  // Compared as text, 13.04.2026 comes after 01.05.2026; and a dash among numbers would count as a value.
  if (timed) guess.doubt = Doubt::as_value;
  if (words > 0 && values > 0 && words + values == rows) guess.doubt = Doubt::always;
  return guess;
}

}  // namespace

Message holds(const Cell& cell, const Source& source) {
  return fmt::format("row {} holds ", cell.row) + source.quote_cell(cell.text);
}

std::optional<Timestamp> parse_time_of_any_year(std::string_view text, const Zone& zone, DateOrder order) {
  if (std::ranges::count_if(text, [](char c) { return is_digit(c); }) < 4)
    return std::nullopt;  // Most text, and far quicker to tell.
  if (const std::optional<Timestamp> time = parse_written_time(text, zone, order)) return time;
  text = trim(text);
  const std::size_t end = std::min(text.find(' '), text.size());
  const bool short_year = end >= 6 && end <= 9 && contains("/-", text.substr(end - 3, 1)) && is_digit(text[0]);
  return short_year ? parse_written_time(std::string{text}.insert(end - 2, "20"), zone, order) : std::nullopt;
}

bool looks_like_number(std::string_view text) {
  return !has_leading_zero(text) && (parse_written_number(text, '.') || parse_written_number(text, ','));
}

bool looks_like_time(std::string_view text) {
  const Zone utc;
  return parse_time_of_any_year(text, utc, DateOrder::day_first) ||
         parse_time_of_any_year(text, utc, DateOrder::month_first);
}

bool is_null_word(std::string_view text) {
  static const Names k_words{"", "na", "n/a", "#n/a", "null", "(null)", "\\n", "none", "nil", "nat", "-", "?"};
  if (text.size() >= 12) return false;
  const std::string word = lower(trim(text));
  return std::ranges::find(k_words, word) != k_words.end();
}

const Names& exported_nulls() {
  static const Names k_words{"NA", "N/A", "#N/A", "NULL", "null", "\\N"};
  return k_words;
}

bool is_exported_null(std::string_view text) { return text.size() <= 4 && is_one_of(text, exported_nulls()); }

bool may_mean_no_value(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t");
  return start == std::string_view::npos ||
         is_exported_null(text.substr(start, text.find_last_not_of(" \t") + 1 - start));
}

Guess stored_kind(const std::string& type) {
  const auto starts = [&](const char* prefix) { return type.starts_with(prefix); };
  if (type.ends_with("]") || starts("STRUCT") || starts("MAP")) return {.kind = Kind::other};
  if (type.ends_with("INT") || type.ends_with("INTEGER")) return {.kind = Kind::number, .whole = true};
  if (type == "DOUBLE" || type == "FLOAT" || starts("DECIMAL")) return {.kind = Kind::number};
  if (type == "DATE" || starts("TIMESTAMP")) return {.kind = Kind::time, .whole = type == "DATE"};
  if (type == "BOOLEAN") return {.kind = Kind::boolean};
  return {.kind = type == "VARCHAR" || type == "UUID" || starts("ENUM") ? Kind::text : Kind::other};
}

Guess guess_kind(const Cells& cells, const Clues& clues, const Source& source) {
  if (cells.empty()) return {};
  const auto is_word_for_none = [](const Cell& cell) { return may_mean_no_value(cell.text); };
  if (std::ranges::any_of(cells, is_word_for_none)) {
    Cells values;
    std::remove_copy_if(cells.begin(), cells.end(), std::back_inserter(values), is_word_for_none);
    Guess guess = guess_kind(values, clues, source);
    // Among text, NA may be Namibia.
    guess.has_null_words = guess.kind != Kind::text || guess.doubt != Doubt::none;
    return guess;
  }
  const auto in_format = [&](std::string_view text) { return Zone{}.parse(text, source.reading.date_format); };
  if (!source.reading.date_format.empty() && source.reading.date_format != "%s" && all_cells(cells, in_format)) {
    return {.kind = Kind::time, .whole = !contains(source.reading.date_format, "%M"), .by_format = true};
  }
  if (auto numbers = guess_numbers(cells, clues, source)) return *numbers;
  const auto is_boolean = [](std::string_view text) {
    return lower(trim(text)) == "true" || lower(trim(text)) == "false";
  };
  if (all_cells(cells, is_boolean)) return {.kind = Kind::boolean};
  if (auto times = guess_times(cells, source)) return *times;
  return explain_text(cells, source);
}

}  // namespace tidemark
