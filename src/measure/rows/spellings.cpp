#include "measure/rows/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "data/files/written_number.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_bigint_digits = 18;
constexpr std::size_t k_most_decimal_digits = 38;
constexpr std::size_t k_longest_double = 24;  // As -1.2345678901234567e-308.

/// As programs write one: e-05 or E+12, and Java's 1.5E7.
bool is_exponent(std::string_view text, bool may_lack_sign) {
  const bool has_sign = text.size() > 1 && (text[1] == '+' || text[1] == '-');
  if (!(text.starts_with('E') && (has_sign || may_lack_sign)) && !(text.starts_with('e') && has_sign)) return false;
  text.remove_prefix(has_sign ? 2 : 1);
  const std::size_t digits = take_digits(text).size();
  return text.empty() && (digits == 1 || digits == 2);
}

}  // namespace

void Spellings::add(std::string_view cell) {
  are_booleans_ = are_booleans_ && (lower(cell) == "true" || lower(cell) == "false");
  longest_ = std::max(longest_, cell.size());
  cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
  const std::string_view whole = take_digits(cell);
  const bool has_mark = cell.starts_with('.');
  cell.remove_prefix(has_mark ? 1 : 0);
  const std::string_view decimals = take_digits(cell);
  const bool starts_well = (whole.size() == 1 || (!whole.empty() && whole[0] != '0')) && has_mark != decimals.empty();
  are_numbers_ =
      are_numbers_ && starts_well && (cell.empty() || is_exponent(cell, has_mark && whole.size() == 1 && whole != "0"));
  has_exponent_ = has_exponent_ || !cell.empty();
  has_last_zero_ = has_last_zero_ || (cell.empty() && decimals.size() > 1 && decimals.back() == '0');
  most_whole_digits_ = std::max(most_whole_digits_, whole.size());
  fewest_decimals_ = std::min(fewest_decimals_, decimals.size());
  most_decimals_ = std::max(most_decimals_, decimals.size());
}

void Spellings::add(const Spellings& more) {
  are_booleans_ = are_booleans_ && more.are_booleans_;
  are_numbers_ = are_numbers_ && more.are_numbers_;
  has_exponent_ = has_exponent_ || more.has_exponent_;
  has_last_zero_ = has_last_zero_ || more.has_last_zero_;
  most_whole_digits_ = std::max(most_whole_digits_, more.most_whole_digits_);
  fewest_decimals_ = std::min(fewest_decimals_, more.fewest_decimals_);
  most_decimals_ = std::max(most_decimals_, more.most_decimals_);
  longest_ = std::max(longest_, more.longest_);
}

std::optional<std::string> Spellings::number_type() const {
  if (!are_numbers_ || (has_last_zero_ && fewest_decimals_ != most_decimals_)) return std::nullopt;
  const std::size_t digits = most_whole_digits_ + most_decimals_;
  if (!has_exponent_ && most_decimals_ == 0 && digits <= k_most_bigint_digits) return "BIGINT";
  if (!has_exponent_ && digits <= k_most_decimal_digits) return fmt::format("DECIMAL({}, {})", digits, most_decimals_);
  return longest_ <= k_longest_double ? std::optional{"DOUBLE"} : std::nullopt;
}

}  // namespace tidemark
