#include "config/suite/dated_paths.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "base/files.hpp"

namespace tidemark {
namespace {

/// The finer first, since a coarser one matches a part of it. Of day and month, either may come first: the one that
/// more files agree with wins.
constexpr std::array k_date_formats{"year=%Y/month=%m/day=%d/hour=%H",
                                    "%Y-%m-%d/hour=%H",
                                    "%Y-%m-%dT%H",
                                    "%Y-%m-%d-%H",
                                    "%Y-%m-%d_%H",
                                    "%Y/%m/%d/%H",
                                    "%Y%m%d%H",
                                    "year=%Y/month=%m/day=%d",
                                    "%Y-%m-%d",
                                    "%Y_%m_%d",
                                    "%Y.%m.%d",
                                    "%Y/%m/%d",
                                    "%Y%m%d",
                                    "%d.%m.%Y",
                                    "%d-%m-%Y",
                                    "%m-%d-%Y",
                                    "%d_%m_%Y",
                                    "%m_%d_%Y",
                                    "%d%m%Y",
                                    "%m%d%Y",
                                    "year=%Y/month=%m",
                                    "%Y-%m",
                                    "%Y_%m",
                                    "%Y/%m",
                                    "%Y%m"};
constexpr char k_date_sign = '\1';

struct DatedPath {
  std::string rest;  ///< With the sign in place of each mention of the date.
  Timestamp date;
};

std::optional<DatedPath> find_date(const std::string& path, const char* format, const Zone& zone) {
  const std::size_t width = zone.format({}, format).size();
  // From the end, since a folder may be named for the day on which it was made.
  for (std::size_t end = path.size(); end >= width; --end) {
    const std::string text = path.substr(end - width, width);
    if (end > width && is_digit(path[end - width - 1])) continue;
    // A time of day may follow a date directly.
    if (end < path.size() && is_digit(path[end]) && format != std::string_view{"%Y%m%d"}) continue;
    const std::optional<Timestamp> date = zone.parse(text, format);
    const std::string year = date ? zone.format(*date, "%Y") : "";
    if (year >= "1970" && year < "2100" && zone.format(*date, format) == text)
      return DatedPath{replace_all(path, text, {&k_date_sign, 1}), *date};
  }
  return std::nullopt;
}

/// What all the texts start and end with, and a `*` between where that is not all.
std::string common_glob(const Names& texts) {
  std::string_view head = texts[0];
  for (const std::string& text : texts)
    head = head.substr(0, static_cast<std::size_t>(std::ranges::mismatch(head, text).in1 - head.begin()));
  if (std::ranges::all_of(texts, [&](const std::string& text) { return text == head; })) return escape_glob(head);
  std::string_view tail = std::string_view{texts[0]}.substr(head.size());
  for (const std::string& text : texts) {
    while (!std::string_view{text}.substr(head.size()).ends_with(tail)) tail.remove_prefix(1);
  }
  // Numbers that agree in their first digits do so by chance.
  while (!head.empty() && is_digit(head.back())) head.remove_suffix(1);
  while (!tail.empty() && is_digit(tail.front())) tail.remove_prefix(1);
  return escape_glob(head) + "*" + escape_glob(tail);
}

/// Folder by folder and date by date, so that no `*` swallows either.
std::string pattern_of(const std::vector<DatedPath>& paths, const std::string& date) {
  std::vector<Names> pieces;
  std::string separators;
  for (const DatedPath& path : paths) {
    const Names own = split(replace_all(path.rest, "/", {&k_date_sign, 1}), k_date_sign);
    pieces.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) pieces[i].push_back(own[i]);
  }
  std::ranges::copy_if(paths[0].rest, std::back_inserter(separators),
                       [](char c) { return c == '/' || c == k_date_sign; });
  std::string pattern;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    pattern += common_glob(pieces[i]) + (i == separators.size() ? "" : separators[i] == '/' ? "/" : date);
  // In a folder of its own, a night's file may well get a second beside it.
  const std::filesystem::path name{pieces.back()[0]};
  if (separators.ends_with('/') && name.has_extension() && !is_glob(common_glob(pieces.back())))
    pattern = pattern.substr(0, pattern.rfind('/') + 1) + "*" + name.extension().string();
  return pattern;
}

/// The largest set of paths that have this format's dates in the same places, and the same ending.
std::vector<DatedPath> largest_family(const Names& paths, const char* format, const Zone& zone) {
  std::map<std::string, std::vector<DatedPath>> families;
  for (const std::string& path : paths) {
    const std::optional<DatedPath> dated = find_date(path, format, zone);
    const std::string name = std::filesystem::path{path}.filename();
    if (!dated || name.starts_with('.') || name.starts_with('_')) continue;
    std::string outline = std::filesystem::path{dated->rest}.extension();
    std::ranges::copy_if(dated->rest, std::back_inserter(outline), [](char c) { return c == '/' || c == k_date_sign; });
    families[outline].push_back(*dated);
  }
  std::vector<DatedPath> largest;
  for (auto& [outline, family] : families) {
    if (family.size() > largest.size()) largest = std::move(family);
  }
  return largest;
}

std::size_t days_among(const std::vector<DatedPath>& paths) {
  std::set<std::int64_t> days;
  for (const DatedPath& path : paths) days.insert(to_millis(path.date) / k_day.count());
  return days.size();
}

/// Files whose names differ in a word, and that each come on most days, are several feeds. Taken as one, any of them
/// could be missing unseen. Numbers and ids only tell the parts of one feed apart, as do folders such as country=DE.
void refuse_several_feeds(const std::vector<DatedPath>& paths, const std::string& date) {
  static const RE2 k_numbering{R"([0-9a-fA-F-]{8,}|\d+|=[^/]*)"};
  std::map<std::string, std::vector<DatedPath>> by_words;
  for (const DatedPath& path : paths) {
    std::string words = path.rest;
    RE2::GlobalReplace(&words, k_numbering, "*");
    by_words[words].push_back(path);
  }
  Names feeds;
  for (const auto& [words, feed] : by_words) {
    if (2 * days_among(feed) > days_among(paths)) feeds.push_back(pattern_of(feed, date));
  }
  if (feeds.size() < 2) return;
  throw UsageError{{},
                   "these files are of several feeds: " + printable(join(feeds, ", ")),
                   "run init on each, as in tidemark init '" + feeds[0] +
                       "'; if they are parts of one table, name them all with a * and {date}"};
}

/// Digits after a day are its hour only where there are several files a day, spread over it. Otherwise they are the
/// time of an export, or number its parts.
bool has_hours(const std::vector<DatedPath>& paths) {
  std::set<Timestamp> hours;
  for (const DatedPath& path : paths) hours.insert(path.date);
  return hours.size() >= 12 * days_among(paths);
}

}  // namespace

std::optional<std::string> dated_pattern(const Names& paths, const Zone& zone) {
  std::vector<DatedPath> best;
  std::string best_format;
  for (const char* format : k_date_formats) {
    std::vector<DatedPath> family = largest_family(paths, format, zone);
    if (family.size() <= best.size() || (contains(format, "%H") && !has_hours(family))) continue;
    best = std::move(family);
    best_format = format;
  }
  if (best.empty() || 3 * best.size() < paths.size()) return std::nullopt;
  const std::string date = best_format == "%Y-%m-%d" ? "{date}" : "{date:" + best_format + "}";
  refuse_several_feeds(best, date);
  return pattern_of(best, date);
}

std::string period_of(const std::vector<Timestamp>& dates, const Zone& zone) {
  for (const char* text : {"1mo", "1w", "1d"}) {
    const Duration period = parse_duration(text).value();
    const auto starts_it = [&](Timestamp date) { return zone.period_start(date, period) == date; };
    if (std::ranges::all_of(dates, starts_it) && (dates.size() > 1 || period.days == 1)) return text;
  }
  return "1h";
}

Names idle_weekdays(const std::vector<Timestamp>& days, const Zone& zone) {
  if (days.empty() || days.back() - days.front() < 14 * k_day) return {};
  Names idle{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  for (const Timestamp time : days) std::erase(idle, zone.format(time, "%A"));
  return idle;
}

}  // namespace tidemark
