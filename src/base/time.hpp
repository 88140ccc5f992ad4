#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tidemark/error.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

using Millis = std::chrono::milliseconds;
/// What a wall clock shows, in some zone.
using WallTime = std::chrono::local_time<Millis>;

constexpr Millis k_day = std::chrono::days{1};
constexpr Millis k_instant{1};

[[nodiscard]] inline std::int64_t to_millis(Timestamp time) { return time.time_since_epoch().count(); }
[[nodiscard]] inline Timestamp from_millis(std::int64_t millis) { return Timestamp{Millis{millis}}; }
[[nodiscard]] inline Timestamp from_millis(double millis) { return from_millis(static_cast<std::int64_t>(millis)); }
[[nodiscard]] Timestamp clock_now();

/// A length of time as people give it. Months and days follow the calendar; the rest is fixed.
struct Duration {
  int months = 0;
  int days = 0;
  Millis fixed{0};

  /// With days of 24 hours and months of average length.
  [[nodiscard]] Millis nominal() const;
};

constexpr const char* k_duration_hint = "write it like 500ms, 5s, 1m, 26h, 1d, 1w or 1mo";
[[nodiscard]] std::optional<Duration> parse_duration(std::string_view text);
/// For people, in at most two units: "2d 3h".
[[nodiscard]] std::string format_duration(Millis length);

/// A time zone. It defines days, and with them periods. The default is UTC, never the machine's.
class Zone {
 public:
  Zone() = default;
  /// Takes an IANA name. Throws UsageError at `where`.
  Zone(const std::string& name, const Location& where);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] WallTime wall(Timestamp time) const;
  /// A wall time that occurs twice means its first occurrence, and one that is skipped means the moment of the skip.
  [[nodiscard]] Timestamp instant(WallTime wall) const;
  [[nodiscard]] Timestamp add(Timestamp time, const Duration& length, int times = 1) const;
  /// Weeks start on Monday and runs of months in January; shorter periods are counted from 1970-01-01.
  [[nodiscard]] Timestamp period_start(Timestamp time, const Duration& period) const;
  /// The start of the period after the one that holds `time`.
  [[nodiscard]] Timestamp next_period(Timestamp time, const Duration& period) const;

  /// With strftime's formats.
  [[nodiscard]] std::string format(Timestamp time, const std::string& pattern) const;
  /// With strptime's formats.
  [[nodiscard]] std::optional<Timestamp> parse(std::string_view text, const std::string& pattern) const;
  /// For people: the date, and the time of day unless it is midnight.
  [[nodiscard]] std::string brief(Timestamp time) const;

 private:
  struct Rules;
  std::string name_ = "UTC";
  std::shared_ptr<const Rules> rules_;  // Null for UTC, which needs no look-up.
};

/// `2026-03-09T00:00:00Z`, with milliseconds only where there are some.
[[nodiscard]] std::string iso_time(Timestamp time);

}  // namespace tidemark
