#pragma once

#include <set>

#include "logic/strategy/auto/calendar.hpp"

namespace tidemark {

constexpr int k_last_calendar_year = 2200;

/// The days that the file's events touch, by their own wall clocks or, for times in UTC, by that of `zone`. Throws
/// UsageError.
[[nodiscard]] std::set<Day> read_icalendar(const std::string& path, const Zone& zone);

}  // namespace tidemark
