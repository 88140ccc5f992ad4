#include <cmath>
#include <functional>

#include "logic/strategy/auto/calendar.hpp"
#include "logic/strategy/auto/icalendar.hpp"
#include "support/fixtures.hpp"
#include "support/made_up_series.hpp"

namespace tidemark {
namespace {

TEST_CASE("auto fails on the incidents, and on no other night", "[auto]") {
  struct Case {
    std::string why;
    std::function<double(int)> value;
    std::vector<int> expected;
  };
  const std::vector<Case> cases{
      {"a half load, and a weekday that looks like a weekend",
       [](int i) { return i == 50   ? weekly(i) / 2
                          : i == 80 ? 3000
                                    : weekly(i); },
       {50, 80}},
      {"a small and noisy count that drops to nothing",
       [](int i) { return i == 30 || i == 31 ? 0 : std::round(22 + 12 * noise(i)); },
       {30, 31}},
      {"an incident does not hide the next",
       [](int i) {
         return weekly(i) * (i == 50 ? 20 : i == 53 ? 0.75 : 1);
       },
       {50, 53}},
      {"repeated half loads do not become normal",
       [](int i) { return weekly(i) / (i > 30 && i % 16 == 0 ? 2 : 1); },
       {32, 48, 64, 80, 96, 112}},
      {"a shift is accepted after three nights", [](int i) { return weekly(i) * (i >= 60 ? 2 : 1); }, {60, 61, 62}},
      {"the old level may come back", [](int i) { return weekly(i) * (i >= 60 && i < 65 ? 2 : 1); }, {60, 61, 62}},
      {"and is an incident again after eight nights",
       [](int i) { return (i < 50 || i == 69 ? 1000 : 2000) * (1 + 0.01 * noise(i)); },
       {50, 51, 52, 69}},
      {"noise on a rising line is no running total",
       [](int i) { return std::round(1000 + 20 * i + 17 * noise(i)); },
       {}},
      {"steady growth", [](int i) { return weekly(i) * std::pow(1.01, i); }, {}},
      {"a stuck value", [](int i) { return 500 + 20 * noise(i == 71 ? 70 : i); }, {71}},
      {"one stray row in a constant count", [](int i) { return i == 40   ? 1
                                                               : i == 90 ? 4
                                                                         : 0; }, {90}},
      {"a surge of empty cells", [](int i) { return i == 40   ? 0.99999
                                                    : i == 90 ? 0.98
                                                              : 1; }, {90}},
      {"a growing table that missed a load",
       [total = 1e7](int i) mutable { return total += i == 70 ? 0 : weekly(i); },
       {70}},
  };
  for (const Case& row : cases) {
    CAPTURE(row.why);
    CHECK(alarms(series_of(120, row.value), "auto(holidays=[])") == row.expected);
  }
}

TEST_CASE("a second dip as low as a weekend fails, unless the suite lists it as a holiday", "[auto]") {
  const Sandbox sandbox;
  record_days("m", 0, values_in(series_of(81, [](int i) { return weekly(i) * (i == 50 || i == 80 ? 0.4 : 1); })));
  write("s.yaml", "checks: [{metric: m, anomaly: auto}]");
  CHECK(cli({"verify", "s.yaml", "--at", date(80), "--dry-run"}).each("checks", "status") == "fail");
  write("s.yaml", "holidays: [" + date(80) + "]\nchecks: [{metric: m, anomaly: auto}]");
  CHECK(cli({"verify", "s.yaml", "--at", date(80), "--dry-run"}).each("checks", "status") == "pass");
}

TEST_CASE("restless weekends have a wide band, and leave the working days a narrow one", "[auto]") {
  const auto riders = [](int i) { return i % 7 > 4 ? 3000 * (1 + 0.4 * noise(i)) : weekly(i) * (i == 100 ? 1.15 : 1); };
  CHECK(alarms(series_of(120, riders), "auto", 42) == std::vector{100});
}

TEST_CASE("nothing at all never becomes auto's level", "[auto]") {
  const std::vector<int> found = alarms(series_of(90, [](int i) { return i >= 40 && i < 80 ? 0 : weekly(i); }));
  CHECK(found.size() == 40);
  CHECK(found.back() == 79);
}

TEST_CASE("auto goes by timestamps, not positions", "[auto]") {
  std::vector<Point> series = series_of(100, weekly);
  std::erase_if(series, [](const Point& point) { return noise(static_cast<int>(point.value)) > 0.6; });
  CHECK(alarms(series, "auto", 25).empty());
  CHECK(Strategy{"auto"}.judge(series, {day(103), 3000}).outcome == Outcome::normal);
  CHECK(Strategy{"auto"}.judge(series, {day(102), 3000}).outcome == Outcome::anomalous);
}

TEST_CASE("auto comes to expect a peak at the end of each month", "[auto]") {
  const auto is_last = [](int i) { return date(i + 1).ends_with("-01"); };
  const std::vector<Point> series = series_of(200, [&](int i) { return weekly(i) * (is_last(i) && i < 170 ? 2 : 1); });
  CHECK(alarms(series) == std::vector{181});  // The first that stays away. The first peak only warns.
}

TEST_CASE("auto learns the hours of the day", "[auto]") {
  std::vector<Point> series;
  series.reserve(500);
  for (int i = 0; i < 500; ++i)
    series.push_back({day(0) + std::chrono::hours{i}, (i % 24 < 7 || i == 470 ? 100 : 1000) * (1 + 0.03 * noise(i))});
  CHECK(alarms(series, "auto", 100) == std::vector{470});
}

TEST_CASE("auto's knobs", "[auto]") {
  const std::vector<Point> series = series_of(70, [](int i) { return weekly(i) * (i == 43 ? 0.3 : i == 57 ? 3 : 1); });
  CHECK(alarms(series, "auto(direction=down)") == std::vector{43});
  CHECK(alarms(series, "auto(direction=up)") == std::vector{57});
  CHECK(alarms(series, "auto(holidays=[" + date(43) + "])") == std::vector{57});
  const auto width = [&](const std::string& spec) {
    const Verdict verdict = Strategy{spec}.judge(series, {day(70), 10'000});
    return verdict.upper - verdict.lower;
  };
  CHECK(width("auto(sensitivity=low)") > width("auto"));
  CHECK(width("auto(sensitivity=high)") < width("auto"));
}

TEST_CASE("auto accepts what the same date brought a year before", "[auto]") {
  CHECK(alarms(series_of(440, [](int i) { return weekly(i) * (i % 365 == 43 ? 0.4 : 1); })) == std::vector{43});
}

TEST_CASE("holidays come as dates, yearly days and iCalendar files", "[auto]") {
  const Sandbox sandbox;
  write("h.ics",
        "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20201126\r\nRRULE:FREQ=YEARLY;BYMONTH=11;\r\n "
        "BYDAY=4TH\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20260403\r\nDTEND;VALUE=DATE:20260405\r\nEND:"
        "VEVENT\r\nEND:VCALENDAR\r\n");
  const Node items = Node::List{"h.ics", "12-25", "2026-05-14"};
  const Calendar calendar{Setting{items, "suite.yaml", "holidays"}, {}};
  Names found;
  for (Timestamp time = at("2026-01-01"); time < at("2027-01-01"); time += k_day) {
    if (calendar.contains(std::chrono::floor<std::chrono::days>(Zone{}.wall(time))))
      found.push_back(Zone{}.brief(time).substr(5));
  }
  CHECK(join(found, " ") == "04-03 04-04 05-14 11-26 12-25");
}

TEST_CASE("an event covers the days that it touches, however its length is written", "[auto]") {
  const Sandbox sandbox;
  const auto [lines, expected] = GENERATE(table<std::string, std::string>({
      {"DTSTART:20260401T000000\nDURATION:P3D", "1 2 3"},
      {"DTSTART:20260401T000000\nDURATION:PT72H", "1 2 3"},
      {"DTSTART:20260401T220000\nDURATION:PT3H", "1 2"},
      {"DTSTART;TZID=Asia/Tokyo:20260401T010000\nDTEND;TZID=Asia/Tokyo:20260402T000000", "1"},
      {"DTSTART;VALUE=DATE:20260401\nDURATION:P1W", "1 2 3 4 5 6 7"},
      {"DTSTART;VALUE=DATE:20260401\nRRULE:FREQ=WEEKLY;COUNT=3\nEXDATE;VALUE=DATE:20260408\nRDATE;VALUE=DATE:20260420,"
       "20260421",
       "1 15 20 21"},
      {"DTSTART:20250401T090000\nRRULE:FREQ=YEARLY;UNTIL=20260401", "1 1"},
      {"DTSTART:20260401\nRRULE:\nDTEND:", "1"},
      {"DTSTART:20260401\nRDATE:" + join(Names(600, "20260402"), ",") + ",20260403", "1 2 3"},
      {"DTSTART:20260401\nSTATUS:CANCELLED", ""},
      {"DTSTART:20260409T220000Z\nDTEND:20260410T220000Z\nRRULE:FREQ=WEEKLY;COUNT=2", "10 17"},
      {"UID:a\nDTSTART;VALUE=DATE:20260401\nRRULE:FREQ=DAILY;COUNT=3\nEND:VEVENT\nBEGIN:VEVENT\nUID:a\n"
       "RECURRENCE-ID;VALUE=DATE:20260402\nDTSTART;VALUE=DATE:20260409",
       "1 3 9"},
      {"DTSTART:20260401\nBEGIN:VALARM\nDURATION:P5D\nEND:VALARM", "1"},
  }));
  CAPTURE(lines);
  write("h.ics",
        "\xEF\xBB\xBF"
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\n" +
            lines + "\nEND:VEVENT\nEND:VCALENDAR");
  Names days;
  for (const Day each : read_icalendar("h.ics", {"Europe/Berlin", {}}))
    days.push_back(std::to_string(unsigned{std::chrono::year_month_day{each}.day()}));
  CHECK(join(days, " ") == expected);
}

TEST_CASE("an event that cannot be followed is refused by its name", "[auto]") {
  const Sandbox sandbox;
  const std::string lines = GENERATE("DTSTART:soon", "DTSTART:20260231", "DTSTART:20260401\nRRULE:FREQ=OFTEN",
                                     "DTSTART:20260401T000000\nRRULE:FREQ=SECONDLY");
  write("h.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Fair\n" + lines + "\nEND:VEVENT\nEND:VCALENDAR\n");
  CHECK_REFUSES(read_icalendar("h.ics", {}), UsageError, "the event 'Fair'");
}

}  // namespace
}  // namespace tidemark
