#include "base/date_pattern.hpp"

#include <set>
#include <span>

#include <fnmatch.h>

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

bool matches_glob(const std::string& glob, std::string_view text) {
  return ::fnmatch(replace_all(glob, "**/", "*").c_str(), std::string{text}.c_str(), FNM_NOESCAPE) == 0;
}

/// Tries each way to cut a path into the pattern's globs and the dates between them.
class DateFinder {
 public:
  DateFinder(const std::string& path, std::string_view pattern, const Zone& zone)
      : path_{path}, pattern_{pattern}, zone_{zone} {
    globs_ = split(replace_dates(pattern,
                                 [this](const std::string& format) {
                                   formats_.push_back(format);
                                   return std::string{k_separator};
                                 }),
                   k_separator);
  }

  /// `dates` are the texts that have been cut off before `rest`.
  [[nodiscard]] std::optional<Timestamp> find(std::string_view rest, const Names& dates = {}) const {
    const std::string& glob = globs_.at(dates.size());
    if (dates.size() == formats_.size()) return matches_glob(glob, rest) ? read(dates) : std::nullopt;
    for (std::size_t start = 0; start < rest.size(); ++start) {
      if (!matches_glob(glob, rest.substr(0, start))) continue;
      for (std::size_t end = start + 1; end <= rest.size(); ++end) {
        Names more = dates;
        more.emplace_back(rest.substr(start, end - start));
        if (const std::optional<Timestamp> date = find(rest.substr(end), more)) return date;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr char k_separator = '\1';

  [[nodiscard]] std::optional<Timestamp> read(const Names& dates) const {
    // Reading takes a number with or without its zeros.
    const std::string format = replace_all(join(formats_, "|"), "%-", "%");
    const std::optional<Timestamp> date =
        contains(lower(format), "%y") ? zone_.parse(join(dates, "|"), format) : std::nullopt;
    return date && matches_glob(fill_date(pattern_, zone_, *date), path_) ? date : std::nullopt;
  }

  const std::string& path_;
  std::string_view pattern_;
  const Zone& zone_;
  Names formats_;
  Names globs_;
};

}  // namespace

bool has_date(std::string_view text) { return contains(text, "{date}") || contains(text, k_date_opening); }

std::string fill_date(std::string_view text, const Zone& zone, Timestamp time) {
  return replace_dates(text, [&](const std::string& format) { return zone.format(time, format); });
}

std::optional<Timestamp> date_in(const std::string& path, std::string_view pattern, const Zone& zone) {
  return DateFinder{path, pattern, zone}.find(path);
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
