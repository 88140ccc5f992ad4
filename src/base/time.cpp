#include "base/time.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;

std::int64_t floor_to(std::int64_t value, std::int64_t step) { return value - ((value % step) + step) % step; }

WallTime add_months(WallTime wall, int months) {
  const auto midnight = chrono::floor<chrono::days>(wall);
  chrono::year_month_day date = chrono::year_month_day{midnight} + chrono::months{months};
  if (!date.ok()) date = date.year() / date.month() / chrono::last;
  return chrono::local_days{date} + (wall - midnight);
}

}  // namespace

Timestamp clock_now() { return chrono::floor<Millis>(chrono::system_clock::now()); }

Millis Duration::nominal() const { return chrono::months{months} + chrono::days{days} + fixed; }

std::optional<Duration> parse_duration(std::string_view text) {
  static const std::map<std::string, double, std::less<>> k_millis{
      {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 3.6e6}, {"d", 8.64e7}, {"w", 6.048e8}, {"mo", 2.6e9}};
  constexpr double k_two_centuries = 6.4e12;
  text = trim(text);
  if (text == "0") return Duration{};
  Duration result;
  double total = 0;
  do {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto count = parse_number(text.substr(0, digits));
    text = trim(text.substr(digits));
    const std::size_t letters = std::min(text.find_first_of("0123456789 "), text.size());
    const auto unit = k_millis.find(text.substr(0, letters));
    text = trim(text.substr(letters));
    if (!count || unit == k_millis.end()) return std::nullopt;
    total += *count * unit->second;
    const bool whole = *count == std::floor(*count);
    if (total > k_two_centuries || (unit->first == "mo" && !whole)) return std::nullopt;
    if (unit->first == "mo") {
      result.months += static_cast<int>(*count);
    } else if (whole && unit->second >= 8.64e7) {
      result.days += static_cast<int>(*count * unit->second / 8.64e7);
    } else {
      result.fixed += Millis{std::llround(*count * unit->second)};
    }
  } while (!text.empty());
  return result;
}

std::string format_duration(Millis length) {
  if (length < Millis{0}) return "-" + format_duration(-length);
  constexpr std::array<std::pair<std::int64_t, const char*>, 5> k_units{
      {{86'400'000, "d"}, {3'600'000, "h"}, {60'000, "m"}, {1000, "s"}, {1, "ms"}}};
  for (std::size_t i = 0; i < k_units.size(); ++i) {
    const auto [size, name] = k_units[i];
    if (length.count() < size) continue;
    const std::int64_t rest = size == 1 ? 0 : length.count() % size / k_units[i + 1].first;
    return fmt::format("{}{}", length.count() / size, name) +
           (rest > 0 ? fmt::format(" {}{}", rest, k_units[i + 1].second) : "");
  }
  return "0s";
}

struct Zone::Rules {
  cctz::time_zone zone;
};

Zone::Zone(const std::string& name, const Location& where) {
  if (lower(name) == "utc") return;
  Rules rules;
  // cctz would also take a file's path and "localtime", which would make results depend on the machine.
  const bool is_name =
      !name.empty() && is_letter(name[0]) && name != "localtime" && name.find_first_of(".:") == std::string::npos;
  if (!is_name || !cctz::load_time_zone(name, &rules.zone)) {
    throw UsageError{where, "unknown time zone " + excerpt(name), "use an IANA name such as Europe/Berlin"};
  }
  name_ = name;
  rules_ = std::make_shared<const Rules>(rules);
}

WallTime Zone::wall(Timestamp time) const {
  const int offset = rules_ ? rules_->zone.lookup(chrono::floor<chrono::seconds>(time)).offset : 0;
  return WallTime{time.time_since_epoch() + chrono::seconds{offset}};
}

Timestamp Zone::instant(WallTime wall) const {
  if (!rules_) return Timestamp{wall.time_since_epoch()};
  const auto second = chrono::floor<chrono::seconds>(wall);
  return cctz::convert(cctz::civil_second{1970} + second.time_since_epoch().count(), rules_->zone) + (wall - second);
}

Timestamp Zone::add(Timestamp time, const Duration& length, int times) const {
  if (length.months != 0 || length.days != 0) {
    time = instant(add_months(wall(time), length.months * times) + chrono::days{length.days * times});
  }
  return time + length.fixed * times;
}

Timestamp Zone::period_start(Timestamp time, const Duration& period) const {
  const WallTime local = wall(time);
  if (period.months > 0) {
    const chrono::year_month_day date{chrono::floor<chrono::days>(local)};
    const std::int64_t month = int{date.year()} * std::int64_t{12} + unsigned{date.month()} - 1;
    return instant(chrono::local_days{(chrono::year{0} / 1 + chrono::months{floor_to(month, period.months)}) / 1});
  }
  const Millis length = period.nominal();
  const Millis first_monday = length % chrono::weeks{1} == Millis{0} ? 4 * k_day : Millis{0};
  const WallTime start{Millis{floor_to((local - first_monday).time_since_epoch().count(), length.count())} +
                       first_monday};
  // The hour that occurs twice in autumn is two periods of an hour, but part of one longer period.
  return length <= chrono::hours{1} ? time - (local - start) : instant(start);
}

Timestamp Zone::next_period(Timestamp time, const Duration& period) const {
  const Timestamp start = period_start(time, period);
  // The calendar and changes of the clock make periods differ in length, so feel forward in small steps.
  const Millis step = std::max(period.nominal() / 4, k_instant);
  for (Timestamp probe = time + step;; probe += step) {
    if (const Timestamp next = period_start(probe, period); next > start) return next;
  }
}

std::string Zone::format(Timestamp time, const std::string& pattern) const {
  return cctz::format(pattern, time, rules_ ? rules_->zone : cctz::utc_time_zone());
}

std::optional<Timestamp> Zone::parse(std::string_view text, const std::string& pattern) const {
  Timestamp time;
  // Plain %Y would read 03/04/26 as the year 26, and all of 20260304 as a year.
  const std::string strict = replace_all(replace_all(pattern, "%Y", "%E4Y"), "%S", "%E*S");
  if (!cctz::parse(strict, std::string{text}, rules_ ? rules_->zone : cctz::utc_time_zone(), &time))
    return std::nullopt;
  return time;
}

std::string Zone::brief(Timestamp time) const {
  const Millis local = wall(time).time_since_epoch();
  if (local % k_day == Millis{0}) return format(time, "%Y-%m-%d");
  return format(time, local % chrono::minutes{1} == Millis{0} ? "%Y-%m-%d %H:%M" : "%Y-%m-%d %H:%M:%S");
}

std::string iso_time(Timestamp time) {
  return Zone{}.format(time, to_millis(time) % 1000 == 0 ? "%E4Y-%m-%dT%H:%M:%SZ" : "%E4Y-%m-%dT%H:%M:%E3SZ");
}

}  // namespace tidemark
