#pragma once

#include <cmath>
#include <optional>

#include "base/time.hpp"
#include "logic/strategy/auto/calendar.hpp"

namespace tidemark {

/// Thirteen of each weekday.
constexpr std::size_t k_nights_remembered = 91;

/// A night's place in the calendar.
struct When {
  Timestamp time{};
  double periods = 0;  ///< From any fixed start.
  int weekday = 0;     ///< Monday is 0. For periods longer than a day it is always 0, as are the next two.
  int day_of_month = 0;
  int days_to_month_end = 0;
  bool is_holiday = false;

  /// One more than that of the night that it is compared with first.
  [[nodiscard]] std::int64_t number() const { return std::llround(periods); }
  /// Among the first or the last days of its month, where many a feed has a peak.
  [[nodiscard]] bool is_at_month_turn() const;
  /// By the date, counted from either end, or as the first or last working day.
  [[nodiscard]] bool has_place_in_month_of(const When& other) const;
};

/// How a watch's nights follow each other.
struct Schedule {
  Zone zone{};
  std::optional<Duration> every{};
  Calendar holidays{};

  /// Hours are compared with the same hour of earlier days, which spares learning the course of a day.
  [[nodiscard]] bool is_within_days() const { return every && every->nominal() < k_day; }
  /// From a night to the next that is compared with it.
  [[nodiscard]] Duration step() const { return every && !is_within_days() ? *every : Duration{.days = 1}; }
  [[nodiscard]] When when(Timestamp time) const;
  /// How many periods reach back as far as a watch remembers.
  [[nodiscard]] std::size_t periods_remembered() const;
  [[nodiscard]] bool is_comparable(Timestamp earlier, Timestamp tonight) const;
};

[[nodiscard]] const char* weekday_name(int weekday);

}  // namespace tidemark
