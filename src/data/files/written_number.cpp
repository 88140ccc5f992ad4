#include "data/files/written_number.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"

namespace tidemark {
namespace {

std::size_t separator_length(std::string_view text, char decimal) {
  for (const std::string_view mark : {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 0;
}

}  // namespace

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if_not(text, [](char c) { return is_digit(c); });
  const std::string_view digits{text.begin(), end};
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<double> parse_written_number(std::string_view text, char decimal) {
  text = trim(text);
  // Most cells are words or plain numbers, and far quicker to tell. Only inf and nan start with a letter.
  if (text.empty() || (is_letter(text[0]) && !contains("iInN", text.substr(0, 1)))) return std::nullopt;
  if (const auto number = decimal == '.' && is_digit(text.back()) ? parse_number(text) : std::nullopt) return number;
  std::string plain;
  for (const std::string_view sign : {"-", "+", "\u2212"}) {
    if (!plain.empty() || !text.starts_with(sign)) continue;
    plain = sign == "+" ? "+" : "-";
    text.remove_prefix(sign.size());
  }
  const std::string_view first = take_digits(text);
  plain += first;
  for (std::size_t length = 0; (length = separator_length(text, decimal)) > 0;) {
    text.remove_prefix(length);
    const std::string_view group = take_digits(text);
    if (first.empty() || first.size() > 3 || first[0] == '0' || group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (text.starts_with(decimal)) {
    plain += '.';
    text.remove_prefix(1);
  }
  if (text.find_first_of(" \t(") != std::string_view::npos) return std::nullopt;
  return parse_number(plain.append(text));
}

bool has_leading_zero(std::string_view text) {
  text = trim(text);
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}

}  // namespace tidemark
