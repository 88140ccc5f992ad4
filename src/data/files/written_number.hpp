#pragma once

#include <optional>
#include <string_view>

namespace tidemark {

/// A number as a spreadsheet writes it, with this decimal mark. The other mark, a space or an apostrophe may separate
/// thousands, but only in groups of three: with a decimal comma, 1.5 is no number at all.
[[nodiscard]] std::optional<double> parse_written_number(std::string_view text, char decimal);

/// Whether the text starts like 007, which is a code and not a number.
[[nodiscard]] bool has_leading_zero(std::string_view text);

/// Takes the digits from the start of the text.
std::string_view take_digits(std::string_view& text);

}  // namespace tidemark
