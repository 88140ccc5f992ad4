#include "logic/strategy/auto/calendar.hpp"

#include "base/files.hpp"
#include "base/written_time.hpp"
#include "logic/strategy/auto/icalendar.hpp"

namespace tidemark {
namespace {

std::optional<Day> written_day(const std::string& text) {
  const std::optional<Timestamp> time = parse_written_time(text, {});
  return time ? std::optional{std::chrono::floor<std::chrono::days>(Zone{}.wall(*time))} : std::nullopt;
}

}  // namespace

Calendar::Calendar(const Setting& setting, const Zone& zone) {
  std::set<Day> days;
  for (const Setting& item : setting.items()) {
    const std::string text = item.text();
    if (lower(text).ends_with(".ics")) {
      days.merge(read_icalendar(beside(setting.where().file, text), zone));
    } else if (const auto day = written_day(text)) {
      days.insert(*day);
    } else if (parse_written_time("2000-" + text, {})) {
      for (int year = 1970; year <= k_last_calendar_year; ++year) {
        if (const auto yearly = written_day(std::to_string(year) + "-" + text)) days.insert(*yearly);
      }
    } else {
      item.fail(excerpt(text) + " is not a holiday",
                "write 2026-04-03, 12-25 for every year, or the path of an .ics file");
    }
  }
  if (!days.empty()) days_ = std::make_shared<const std::set<Day>>(std::move(days));
}

Calendar Calendar::with(const Calendar& more) const {
  if (!days_ || !more.days_) return days_ ? *this : more;
  std::set<Day> days = *days_;
  days.insert(more.days_->begin(), more.days_->end());
  Calendar both;
  both.days_ = std::make_shared<const std::set<Day>>(std::move(days));
  return both;
}

}  // namespace tidemark
