#include "logic/watch/schedule.hpp"

#include <array>

namespace tidemark {
namespace {

constexpr int k_friday = 4;
constexpr int k_days_of_a_turn = 3;

bool is_last_working_day(const When& when) {
  return when.weekday <= k_friday && when.days_to_month_end <= (when.weekday == k_friday ? 2 : 0);
}

bool is_first_working_day(const When& when) {
  return when.weekday <= k_friday && when.day_of_month <= (when.weekday == 0 ? 3 : 1);
}

}  // namespace

bool When::is_at_month_turn() const {
  return day_of_month > 0 && (day_of_month <= k_days_of_a_turn || days_to_month_end < k_days_of_a_turn);
}

bool When::has_place_in_month_of(const When& other) const {
  if (day_of_month == 0) return false;
  return (days_to_month_end < k_days_of_a_turn ? days_to_month_end == other.days_to_month_end
                                               : day_of_month == other.day_of_month) ||
         (is_last_working_day(*this) && is_last_working_day(other)) ||
         (is_first_working_day(*this) && is_first_working_day(other));
}

When Schedule::when(Timestamp time) const {
  namespace chrono = std::chrono;
  const WallTime wall = zone.wall(time);
  const Millis period = every ? std::max(every->nominal(), k_day) : k_day;
  When when{time, static_cast<double>(wall.time_since_epoch().count()) / static_cast<double>(period.count())};
  if (period != k_day) return when;
  const Day day = chrono::floor<chrono::days>(wall);
  const chrono::year_month_day date{day};
  when.weekday = static_cast<int>(chrono::weekday{day}.iso_encoding()) - 1;
  when.day_of_month = static_cast<int>(static_cast<unsigned>(date.day()));
  when.days_to_month_end = static_cast<int>((Day{date.year() / date.month() / chrono::last} - day).count());
  when.is_holiday = holidays.contains(day);
  return when;
}

std::size_t Schedule::periods_remembered() const {
  return k_nights_remembered * (is_within_days() ? static_cast<std::size_t>(k_day / every->nominal()) : 1);
}

bool Schedule::is_comparable(Timestamp earlier, Timestamp tonight) const {
  return !is_within_days() || (zone.wall(tonight) - zone.wall(earlier)) % k_day == Millis{0};
}

const char* weekday_name(int weekday) {
  constexpr std::array k_names{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  return k_names.at(static_cast<std::size_t>(weekday));
}

}  // namespace tidemark
