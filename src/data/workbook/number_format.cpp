#include "data/workbook/number_format.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/text.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;
using Meaning = NumberFormat::Meaning;

constexpr double k_first_day_of_10000 = 2'957'004;  // In the later epoch.
constexpr double k_day_after_the_false_leap_day = 61;
constexpr std::int64_t k_millis_a_day = 86'400'000;

std::string spell_time_of_day(std::int64_t millis) {
  const std::string text =
      fmt::format("{:02}:{:02}:{:02}", millis / 3'600'000, millis / 60'000 % 60, millis / 1000 % 60);
  return millis % 1000 == 0 ? text : fmt::format("{}.{:03}", text, millis % 1000);
}

std::string spell_date(double serial, Epoch epoch) {
  using chrono::year;
  // Excel counts a 29 February 1900 that never was.
  if (epoch == Epoch::of_1900 && serial < k_day_after_the_false_leap_day) serial += 1;
  const chrono::sys_days origin{epoch == Epoch::of_1900 ? year{1899} / 12 / 30 : year{1904} / 1 / 1};
  const std::int64_t millis = std::llround(serial * k_millis_a_day);
  const chrono::year_month_day date{origin + chrono::days{millis / k_millis_a_day}};
  const std::string day =
      fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  return millis % k_millis_a_day == 0 ? day : day + " " + spell_time_of_day(millis % k_millis_a_day);
}

}  // namespace

NumberFormat NumberFormat::written(std::string_view code) {
  static const RE2 k_elapsed{R"((?i)\[(h+|m+|s+)\])"};
  static const RE2 k_decoration{R"re((?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general)re"};
  std::string plain{code};
  if (RE2::PartialMatch(plain, k_elapsed)) return {Meaning::duration};
  RE2::GlobalReplace(&plain, k_decoration, "");
  plain = lower(plain.substr(0, plain.find(';')));
  const auto has = [&](const char* letters) { return plain.find_first_of(letters) != std::string::npos; };
  if (has("yd") || (has("m") && !has("hs"))) return {Meaning::date};
  if (has("hs")) return {Meaning::time_of_day};
  const auto zeros = static_cast<std::size_t>(std::ranges::count(plain, '0'));
  return zeros > 1 && plain.find_first_not_of("0- ") == std::string::npos ? NumberFormat{Meaning::code, zeros}
                                                                          : NumberFormat{};
}

NumberFormat NumberFormat::built_in(unsigned id) {
  const auto is_in = [&](unsigned first, unsigned last) { return id >= first && id <= last; };
  if (id == 46) return {Meaning::duration};
  if (is_in(18, 21) || is_in(45, 47) || is_in(32, 33)) return {Meaning::time_of_day};
  // From 27 on they are those of East Asia.
  return {is_in(14, 22) || is_in(27, 36) || is_in(50, 58) ? Meaning::date : Meaning::number};
}

std::string spell_number(std::string_view stored, NumberFormat format, Epoch epoch) {
  const std::optional<double> number = parse_number(stored);
  if (!number || is_long_integer(stored)) return std::string{stored};
  const bool is_in_calendar = *number >= 0 && *number < k_first_day_of_10000;
  // A format may show only the time of a whole date.
  const bool has_date = format.meaning == Meaning::date ||
                        (format.meaning == Meaning::time_of_day && *number >= k_day_after_the_false_leap_day);
  if (has_date && is_in_calendar) return spell_date(*number, epoch);
  if ((format.meaning == Meaning::time_of_day || format.meaning == Meaning::duration) && is_in_calendar)
    return spell_time_of_day(std::llround(*number * k_millis_a_day));
  const bool is_whole = *number == std::floor(*number) && std::abs(*number) < k_exact_limit;
  if (!is_whole) return exact_number(*number);
  return fmt::format("{:0{}.0f}", *number, format.meaning == Meaning::code && *number >= 0 ? format.digits : 1);
}

}  // namespace tidemark
