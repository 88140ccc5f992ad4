#include "core/date_pattern.hpp"

#include <set>

namespace tidemark {
namespace {

constexpr std::string_view k_date_opening = "{date:";

/// `spell` gives the text for a date's format.
template <class Spell>
std::string replace_dates(std::string_view pattern, const Spell& spell) {
  std::string text = replace_all(pattern, "{date}", "{date:%Y-%m-%d}");
  for (std::size_t start = 0; (start = text.find(k_date_opening, start)) != std::string::npos;) {
    const std::size_t end = text.find('}', start);
    if (end == std::string::npos) break;
    const std::size_t format = start + k_date_opening.size();
    const std::string date = spell(text.substr(format, end - format));
    text.replace(start, end + 1 - start, date);
    start += date.size();
  }
  return text;
}

std::string with_any_digits(const std::string& date) {
  std::string glob;
  for (const char c : date) glob += is_digit(c) ? "[0-9]" : std::string{c};
  return glob;
}

}  // namespace

bool has_date(std::string_view text) { return contains(text, "{date}") || contains(text, k_date_opening); }

std::string fill_date(std::string_view text, const Zone& zone, Timestamp time) {
  return replace_dates(text, [&](const std::string& format) { return zone.format(time, format); });
}

Names date_globs(std::string_view path, const Zone& zone) {
  if (!has_date(path)) return {std::string{path}};
  // The mornings and evenings of a leap year have every name and every width that a format can give.
  const WallTime first{std::chrono::local_days{std::chrono::year{2024} / 1 / 1} + std::chrono::hours{3}};
  std::set<std::string> globs;
  for (int half_day = 0; half_day < 2 * 366; ++half_day) {
    const Timestamp time = zone.instant(first + half_day * k_day / 2 + std::chrono::hours{half_day % 8});
    globs.insert(
        replace_dates(path, [&](const std::string& format) { return with_any_digits(zone.format(time, format)); }));
  }
  return {globs.begin(), globs.end()};
}

}  // namespace tidemark
