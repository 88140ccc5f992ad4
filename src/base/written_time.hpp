#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace tidemark {

/// How to read 03/04/2026. With `unknown`, such a date is not read at all.
enum class DateOrder { unknown, day_first, month_first };

/// A date with an optional time of day and offset, as people and programs write them: ISO 8601, 2026/03/09, 09.03.2026,
/// 9 Mar 2026, "Mar 9, 2026 1:30 PM". Without an offset it is a time in `zone`. Years have four digits.
[[nodiscard]] std::optional<Timestamp> parse_written_time(std::string_view text, const Zone& zone,
                                                          DateOrder order = DateOrder::unknown);

/// A date such as 20260309, Unix seconds, or from 1e11 on Unix milliseconds.
[[nodiscard]] std::optional<Timestamp> time_from_number(double number, const Zone& zone);

/// A time that the user gave, as a range: a bare date is its whole day, anything else one instant. Beside the forms
/// above it takes now, today, yesterday and an age such as 7d. Throws UsageError at `where`.
[[nodiscard]] TimeRange parse_given_time(std::string_view text, const Zone& zone, Timestamp now, const Location& where);

}  // namespace tidemark
