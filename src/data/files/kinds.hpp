#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.hpp"
#include "base/written_time.hpp"
#include "data/source/source.hpp"
#include "logic/model/kind.hpp"

namespace tidemark {

/// Which uses of a column would rest on a guess, and are refused.
enum class Doubt { none, as_value, always };

/// A text that a column holds, with the first row that has it, counted from 1.
struct Cell {
  std::size_t row;
  std::string_view text;
  std::size_t count = 1;
};

/// "row 7 holds 'n/a'".
[[nodiscard]] Message holds(const Cell& cell, const Source& source);

/// What the cells of a text file's column are. The scan checks the guess against every row, which also shows where
/// DuckDB's casts and our parsers disagree.
struct Guess {
  Kind kind = Kind::empty;
  Kind leaning = Kind::empty;       ///< For text: what most of its cells are.
  bool starts_with_digits = false;  ///< For text: each cell does.
  char decimal = 0;                 ///< For numbers. 0 where plain casting reads them.
  char evidence = 0;                ///< The decimal mark that this column proves its file to use.
  bool whole = false;               ///< No number has a fraction, or no time a time of day.
  bool huge = false;                ///< Some number is too large for a double to hold it exactly.
  bool non_finite = false;
  bool has_null_words = false;  ///< Blanks and `exported_nulls` mean no value here, since no other cell is text.
  DateOrder order = DateOrder::unknown;
  bool by_format = false;  ///< The times are in the user's date format.
  Doubt doubt = Doubt::none;
  Message cause{};  ///< Why text is not a number or a time: "row 7 holds 'oops'".
  std::string hint{};

  bool operator==(const Guess&) const = default;
};

/// What the rest of the file says about its numbers.
struct Clues {
  char delimiter = ',';
  char decimal = 0;
};

/// Whether the cell is only blanks, or one of `exported_nulls`.
[[nodiscard]] bool may_mean_no_value(std::string_view text);
[[nodiscard]] Guess guess_kind(const std::vector<Cell>& cells, const Clues& clues, const Source& source);
/// For a column whose type, in DuckDB's words, is known.
[[nodiscard]] Guess stored_kind(const std::string& type);

/// As `parse_written_time`, but a year of two digits is one of this century.
[[nodiscard]] std::optional<Timestamp> parse_time_of_any_year(std::string_view text, const Zone& zone, DateOrder order);
/// Whether the text is a number with either decimal mark, and no code.
[[nodiscard]] bool looks_like_number(std::string_view text);
/// Whether the text is a date in any order of day and month, also with a year of two digits.
[[nodiscard]] bool looks_like_time(std::string_view text);
/// NA, NULL and the like, which may or may not mean that there is no value.
[[nodiscard]] bool is_null_word(std::string_view text);
/// Those of them that programs write for a missing value.
[[nodiscard]] const Names& exported_nulls();
[[nodiscard]] bool is_exported_null(std::string_view text);

}  // namespace tidemark
