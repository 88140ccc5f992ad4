#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

using Names = std::vector<std::string>;

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
[[nodiscard]] constexpr bool is_word(char c) { return is_digit(c) || is_letter(c) || c == '_'; }

/// Folds ASCII letters only, as SQL identifiers do, so that no result depends on the locale.
[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::string upper(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string join(const Names& parts, std::string_view separator);
[[nodiscard]] Names split(std::string_view text, char separator);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
[[nodiscard]] bool contains(std::string_view text, std::string_view part);
[[nodiscard]] bool is_one_of(std::string_view word, const Names& words);

/// The whole text as a number, NaN and infinities included, or nothing.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
/// From here on a double cannot hold every integer.
constexpr double k_exact_limit = 9007199254740992.0;  // 2^53
/// Whether it is an integer from that size on, of up to 38 digits.
[[nodiscard]] bool is_long_integer(std::string_view text);
/// The shortest text that reads back as the same double.
[[nodiscard]] std::string exact_number(double value);
/// For people: about `digits` significant digits, with thousands separated.
[[nodiscard]] std::string short_number(double value, int digits = 5);
/// "1 row", "2,000 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// What one of several columns of one name is called: Other#2.
[[nodiscard]] std::string numbered_name(std::string_view name, std::size_t number);

[[nodiscard]] std::size_t code_points(std::string_view text);
/// Whether a spreadsheet would run the cell, but for the apostrophes that it may start with.
[[nodiscard]] bool is_like_formula(std::string_view text);
/// Makes control characters visible, so that data cannot move a terminal's cursor or forge a line of a log.
[[nodiscard]] std::string printable(std::string_view text);
/// A user's value inside a message: quoted, and cut short when long.
[[nodiscard]] std::string excerpt(std::string_view whole);

/// "did you mean 'x'?" where one of `known` is close to `word`, else a list of them.
[[nodiscard]] std::string suggest(std::string_view word, const Names& known);

}  // namespace tidemark
