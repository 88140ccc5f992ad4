#include "logic/strategy/auto/icalendar.hpp"

#include <fmt/core.h>
#include <libical/ical.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include "base/document.hpp"
#include "base/lazy_library.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_free);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_first_component);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_first_property);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_next_component);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_next_property);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_status);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_summary);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_get_uid);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalcomponent_isa);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icaldurationtype_as_int);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalparser_parse_string);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_dtend);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_dtstart);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_duration);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_exdate);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_rdate);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_recurrenceid);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_rrule);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalproperty_get_xlicerror);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalrecur_iterator_free);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalrecur_iterator_new);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icalrecur_iterator_next);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icaltime_is_null_time);
TIDEMARK_LAZY(TIDEMARK_LIBICAL, icaltime_is_utc);

namespace {

constexpr std::size_t k_most_calendar_days = 200'000;

WallTime wall_time(const icaltimetype& time) {
  namespace chrono = std::chrono;
  const Day day{chrono::year{time.year} / time.month / time.day};
  return time.is_date != 0
             ? day
             : day + chrono::hours{time.hour} + chrono::minutes{time.minute} + chrono::seconds{time.second};
}

Day day_of(WallTime time) { return std::chrono::floor<std::chrono::days>(time); }

class CalendarEvent {
 public:
  CalendarEvent(icalcomponent* event, const std::string& path, const Zone& zone)
      : event_{event}, path_{path}, zone_{zone} {}

  [[nodiscard]] std::string uid() const {
    const char* text = icalcomponent_get_uid(event_);
    return text != nullptr ? text : "";
  }

  /// The instance of another event of its UID that this one moves or cancels.
  [[nodiscard]] std::optional<icaltimetype> overridden() const {
    const std::vector<icalproperty*> found = properties(ICAL_RECURRENCEID_PROPERTY);
    return found.empty() ? std::nullopt : std::optional{icalproperty_get_recurrenceid(found[0])};
  }

  void add_to(std::set<Day>& days, std::span<const icaltimetype> overrides) const {
    if (icalcomponent_get_status(event_) == ICAL_STATUS_CANCELLED) return;
    refuse_unread_times();
    const WallTime first = wall_time(start());
    // The end is exclusive, so only one with a time of day reaches into its own date.
    const Millis reach = std::max(length(first), k_instant) - k_instant;
    const bool is_utc = is_in_utc();
    const auto local_day = [&](WallTime time) { return day_of(is_utc ? local(time) : time); };
    std::set<Day> starts = start_days();
    for (const icaltimetype& instance : overrides) starts.erase(own_day(instance));
    for (const Day start_day : starts) {
      const WallTime begin = start_day + (first - day_of(first));
      for (Day day = local_day(begin); day <= local_day(begin + reach); ++day) add_day(day, days);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    const char* summary = icalcomponent_get_summary(event_);
    throw UsageError{{path_},
                     (summary != nullptr ? "the event " + excerpt(summary) : "an event") + " " + problem,
                     "list such days as dates"};
  }

  [[nodiscard]] std::vector<icalproperty*> properties(icalproperty_kind kind) const {
    std::vector<icalproperty*> found;
    for (icalproperty* next = icalcomponent_get_first_property(event_, kind); next != nullptr;
         next = icalcomponent_get_next_property(event_, kind))
      found.push_back(next);
    return found;
  }

  [[nodiscard]] WallTime local(WallTime utc) const { return zone_.wall(Timestamp{utc.time_since_epoch()}); }

  [[nodiscard]] bool is_in_utc() const {
    const icaltimetype time = icalproperty_get_dtstart(properties(ICAL_DTSTART_PROPERTY).at(0));
    return time.is_date == 0 && icaltime_is_utc(time) != 0;
  }

  /// On the clock of the event's start.
  [[nodiscard]] Day own_day(const icaltimetype& time) const {
    const bool differs = time.is_date == 0 && icaltime_is_utc(time) != 0 && !is_in_utc();
    return day_of(differs ? local(wall_time(time)) : wall_time(time));
  }

  /// libical drops a property that it cannot read, and leaves a note in its place.
  void refuse_unread_times() const {
    for (icalproperty* note : properties(ICAL_XLICERROR_PROPERTY)) {
      for (const char* name : {"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE"}) {
        if (contains(icalproperty_get_xlicerror(note), name)) fail(fmt::format("has a {} that cannot be read", name));
      }
    }
  }

  [[nodiscard]] icaltimetype start() const {
    const std::vector<icalproperty*> found = properties(ICAL_DTSTART_PROPERTY);
    if (found.empty()) fail("has no DTSTART");
    icaltimetype time = icalproperty_get_dtstart(found[0]);
    if (!std::chrono::year_month_day{std::chrono::year{time.year} / time.month / time.day}.ok())
      fail("starts on no date");
    time.zone = nullptr;  // Days are counted on the event's own clock.
    return time;
  }

  [[nodiscard]] Millis length(WallTime first) const {
    if (const auto lasting = properties(ICAL_DURATION_PROPERTY); !lasting.empty())
      return std::chrono::seconds{icaldurationtype_as_int(icalproperty_get_duration(lasting[0]))};
    const auto end = properties(ICAL_DTEND_PROPERTY);
    return end.empty() ? Millis{0} : wall_time(icalproperty_get_dtend(end[0])) - first;
  }

  void add_day(Day day, std::set<Day>& days) const {
    days.insert(day);
    if (days.size() > k_most_calendar_days) fail("takes the calendar past the limit of 200,000 days");
  }

  void add_recurrences(const icalrecurrencetype& rule, std::set<Day>& days) const {
    if (rule.freq < ICAL_DAILY_RECURRENCE) fail("repeats more often than daily");
    // By days alone, so that a rule which ends on a date includes that day's event.
    icaltimetype first = start();
    first.is_date = 1;
    first.hour = first.minute = first.second = 0;
    const std::unique_ptr<icalrecur_iterator, void (*)(icalrecur_iterator*)> times{icalrecur_iterator_new(rule, first),
                                                                                   icalrecur_iterator_free};
    if (!times) fail("has an RRULE that cannot be followed");
    for (icaltimetype next = icalrecur_iterator_next(times.get());
         icaltime_is_null_time(next) == 0 && next.year <= k_last_calendar_year;
         next = icalrecur_iterator_next(times.get()))
      add_day(day_of(wall_time(next)), days);
  }

  [[nodiscard]] std::set<Day> start_days() const {
    std::set<Day> days;
    const std::vector<icalproperty*> rules = properties(ICAL_RRULE_PROPERTY);
    if (rules.empty()) days.insert(day_of(wall_time(start())));
    for (icalproperty* rule : rules) add_recurrences(icalproperty_get_rrule(rule), days);
    for (icalproperty* added : properties(ICAL_RDATE_PROPERTY)) {
      const icaldatetimeperiodtype when = icalproperty_get_rdate(added);
      days.insert(own_day(icaltime_is_null_time(when.time) != 0 ? when.period.start : when.time));
    }
    for (icalproperty* excepted : properties(ICAL_EXDATE_PROPERTY))
      days.erase(own_day(icalproperty_get_exdate(excepted)));
    return days;
  }

  icalcomponent* event_;
  const std::string& path_;
  const Zone& zone_;
};

/// libical takes an empty property for an error, and silently drops all but the first 500 dates of a line.
std::string with_one_date_a_line(const std::string& text) {
  std::string result;
  for (const std::string& line :
       split(replace_all(replace_all(replace_all(text, "\r", ""), "\n ", ""), "\n\t", ""), '\n')) {
    const std::size_t value = line.rfind(':') + 1;
    if (trim(line.substr(value)).empty()) continue;
    const bool lists_dates = lower(line).starts_with("rdate") || lower(line).starts_with("exdate");
    result += (lists_dates ? replace_all(line, ",", "\n" + line.substr(0, value)) : line) + "\n";
  }
  return result;
}

void find_events(icalcomponent* component, std::vector<icalcomponent*>& events) {
  if (icalcomponent_isa(component) == ICAL_VEVENT_COMPONENT) return events.push_back(component);
  for (icalcomponent* child = icalcomponent_get_first_component(component, ICAL_ANY_COMPONENT); child != nullptr;
       child = icalcomponent_get_next_component(component, ICAL_ANY_COMPONENT))
    find_events(child, events);
}

}  // namespace

std::set<Day> read_icalendar(const std::string& path, const Zone& zone) {
  const std::string text = with_one_date_a_line(read_written_file(path, 16));
  const std::unique_ptr<icalcomponent, void (*)(icalcomponent*)> root{icalparser_parse_string(text.c_str()),
                                                                      icalcomponent_free};
  std::vector<icalcomponent*> events;
  if (root) find_events(root.get(), events);
  if (events.empty()) throw UsageError{{path}, "this is not an iCalendar file with events"};
  std::set<Day> days;
  std::map<std::string, std::vector<icaltimetype>> overrides;  // By UID.
  for (icalcomponent* component : events) {
    const CalendarEvent event{component, path, zone};
    if (const std::optional<icaltimetype> instance = event.overridden()) overrides[event.uid()].push_back(*instance);
  }
  for (icalcomponent* component : events) {
    const CalendarEvent event{component, path, zone};
    event.add_to(days, event.overridden() ? std::span<const icaltimetype>{} : overrides[event.uid()]);
  }
  return days;
}

}  // namespace tidemark
