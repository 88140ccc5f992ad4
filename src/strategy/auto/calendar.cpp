#include "strategy/auto/calendar.hpp"

#include <map>

#include "core/files.hpp"
#include "core/written_time.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;
using Properties = std::multimap<std::string, std::string>;

constexpr int k_last_year = 2200;
constexpr std::size_t k_max_days = 200'000;

std::optional<Day> day_of(std::optional<Timestamp> time) {
  return time ? std::optional{chrono::floor<chrono::days>(Zone{}.wall(*time))} : std::nullopt;
}

/// One VEVENT of RFC 5545, as far as calendars of holidays use it.
class CalendarEvent {
 public:
  CalendarEvent(Properties properties, Location where) : properties_{std::move(properties)}, where_{std::move(where)} {}

  void add_to(std::set<Day>& days) const {
    if (lower(first("status")) == "cancelled") return;
    const Day start = date(first("dtstart"));
    const std::string end = first("dtend");
    // The end is exclusive, so only one with a time of day reaches into its own date.
    chrono::days length =
        end.empty() ? chrono::days{1}
                    : date(end) - start + chrono::days{end.size() > 8 && end.substr(9, 6) != "000000" ? 1 : 0};
    if (const auto lasting = parse_duration(lower(replace_all(first("duration"), "P", ""))))
      length = chrono::days{lasting->days};
    std::set<Day> starts = first("rrule").empty() ? std::set{start} : recurrences(start);
    for (const auto& [name, value] : properties_) {
      for (const std::string& item : name == "rdate" ? split(value, ',') : Names{}) starts.insert(date(item));
      for (const std::string& item : name == "exdate" ? split(value, ',') : Names{}) starts.erase(date(item));
    }
    for (const Day day : starts) {
      for (Day each = day; each < day + std::max(length, chrono::days{1}); each += chrono::days{1}) {
        days.insert(each);
        if (days.size() > k_max_days) fail("the calendar has more than 200,000 days");
      }
    }
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw UsageError{where_, problem, "list such days as dates"};
  }

  [[nodiscard]] std::string first(const std::string& name) const {
    const auto found = properties_.find(name);
    return found == properties_.end() ? "" : found->second;
  }

  [[nodiscard]] Day date(const std::string& text) const {
    const auto day = day_of(Zone{}.parse(text.substr(0, 8), "%Y%m%d"));
    if (!day) fail("this event has " + excerpt(text) + " where a date should be");
    return *day;
  }

  [[nodiscard]] std::set<Day> recurrences(Day start) const {
    std::map<std::string, std::string> rule;
    for (const std::string& part : split(lower(first("rrule")), ';')) {
      const Names pair = split(part, '=');
      if (pair.size() != 2 ||
          !is_one_of(pair[0], {"freq", "interval", "count", "until", "bymonth", "bymonthday", "byday", "wkst"}))
        fail("cannot follow " + excerpt(part) + " in this event's rule");
      rule[pair[0]] = pair[1];
    }
    const auto number = [&](const std::string& text, int fallback, int least, int most) {
      const double value = text.empty() ? fallback : parse_number(text).value_or(0);
      if (!(value >= least && value <= most) || value == 0) fail("cannot follow the rule " + excerpt(first("rrule")));
      return static_cast<int>(value);
    };
    if (rule["freq"] != "yearly") fail("only events that repeat yearly can be holidays");
    const chrono::year_month_day origin{start};
    const int month = number(rule["bymonth"], static_cast<int>(unsigned{origin.month()}), 1, 12);
    const std::string& by_day = rule["byday"];
    const Day until = rule["until"].empty() ? Day{chrono::year{k_last_year} / 12 / 31} : date(rule["until"]);
    std::set<Day> days;
    for (int year = int{origin.year()};
         year <= k_last_year && std::ssize(days) < number(rule["count"], 1000, 1, 1'000'000);
         year += number(rule["interval"], 1, 1, 1000)) {
      const chrono::year_month in = chrono::year{year} / month;
      Day day{in / number(rule["bymonthday"], static_cast<int>(unsigned{origin.day()}), 1, 31)};
      if (!by_day.empty()) {  // Such as 4TH or -1MO.
        const std::size_t split_at = by_day.size() - std::min<std::size_t>(2, by_day.size());
        const std::size_t name = std::string_view{"su mo tu we th fr sa"}.find(by_day.substr(split_at));
        const int nth = number(name % 3 == 0 && name < 20 ? by_day.substr(0, split_at) : "", 0, -1, 5);
        const chrono::weekday weekday{static_cast<unsigned>(name / 3)};
        day = nth < 0 ? Day{in / weekday[chrono::last]} : Day{in / weekday[static_cast<unsigned>(nth)]};
      }
      if (day >= start && day <= until && chrono::year_month_day{day}.month() == in.month()) days.insert(day);
    }
    return days;
  }

  Properties properties_;
  Location where_;
};

void read_icalendar(const std::string& path, std::set<Day>& days) {
  std::string text;
  try {
    text = replace_all(read_file(path, 16), "\r", "");
  } catch (const Error& problem) {
    throw UsageError{problem.where, problem.what(), problem.hint};
  }
  const Names lines = split(text, '\n');
  Properties event;
  int start = 0;
  bool any = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string line = lines[i];
    while (i + 1 < lines.size() && (lines[i + 1].starts_with(' ') || lines[i + 1].starts_with('\t')))
      line += lines[++i].substr(1);
    if (lower(trim(line)) == "begin:vevent") {
      event.clear();
      start = static_cast<int>(i) + 1;
    } else if (lower(trim(line)) == "end:vevent") {
      CalendarEvent{event, {path, start}}.add_to(days);
      any = true;
    } else {
      event.emplace(lower(line.substr(0, line.find_first_of(";:"))),
                    trim(std::string_view{line}.substr(line.rfind(':') + 1)));
    }
  }
  if (!any) throw UsageError{{path}, "this is not an iCalendar file with events"};
}

}  // namespace

Calendar::Calendar(const Setting& setting) {
  for (const Setting& item : setting.items()) {
    const std::string text = item.text();
    if (lower(text).ends_with(".ics")) {
      read_icalendar(beside(setting.where().file, text), days_);
    } else if (const auto day = day_of(parse_written_time(text, {}))) {
      days_.insert(*day);
    } else if (parse_written_time("2000-" + text, {})) {
      for (int year = 1970; year <= k_last_year; ++year) {
        if (const auto yearly = day_of(parse_written_time(std::to_string(year) + "-" + text, {})))
          days_.insert(*yearly);
      }
    } else {
      item.fail(excerpt(text) + " is not a holiday",
                "write 2026-04-03, 12-25 for every year, or the path of an .ics file");
    }
  }
}

}  // namespace tidemark
