#include "base/written_time.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace tidemark {
namespace {

namespace chrono = std::chrono;

// Runs once for each row of a dataset, so it reads in one pass and allocates nothing for numeric dates.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_{trim(text)} {}

  std::optional<Timestamp> read(const Zone& zone, DateOrder order) {
    const chrono::year_month_day day = date(order);
    if (failed_ || !day.ok()) return std::nullopt;
    WallTime wall = chrono::local_days{day};
    if (rest_.empty()) return zone.instant(wall);
    if (!skip("Tt, ")) return std::nullopt;
    wall += time_of_day();
    const std::optional<Millis> shift = offset();
    if (failed_ || !rest_.empty()) return std::nullopt;
    return shift ? Timestamp{wall.time_since_epoch() - *shift} : zone.instant(wall);
  }

 private:
  bool skip(std::string_view any_of) {
    std::size_t count = 0;
    while (count < rest_.size() && std::ranges::count(any_of, rest_[count]) > 0) ++count;
    rest_.remove_prefix(count);
    return count > 0;
  }
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void require(bool condition) { failed_ = failed_ || !condition; }
  [[nodiscard]] std::size_t digits_ahead() const {
    std::size_t count = 0;
    while (count < rest_.size() && is_digit(rest_[count])) ++count;
    return count;
  }
  int number(std::size_t least, std::size_t most) {
    std::size_t count = 0;
    int value = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count)
      value = value * 10 + (rest_[count] - '0');
    require(count >= least);
    rest_.remove_prefix(count);
    return value;
  }
  [[nodiscard]] bool at_word() const { return !rest_.empty() && is_letter(rest_[0]); }
  bool take_word(std::string_view word) {
    const auto folded = [](char letter) { return is_letter(letter) ? letter | ('a' - 'A') : 0; };
    if (!std::ranges::equal(rest_.substr(0, word.size()), word, {}, folded)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  int month_name() {
    constexpr std::array<std::string_view, 12> k_months{"january",   "february", "march",    "april",
                                                        "may",       "june",     "july",     "august",
                                                        "september", "october",  "november", "december"};
    for (std::size_t i = 0; i < k_months.size(); ++i) {
      if (rest_.empty() || (rest_[0] | ' ') != k_months[i][0]) continue;
      if (take_word(k_months[i]) || take_word(k_months[i].substr(0, 3))) return static_cast<int>(i) + 1;
    }
    return 0;
  }

  chrono::year_month_day date(DateOrder order) {
    int year = 0;
    int month = 0;
    int day = 0;
    if (at_word()) {
      month = month_name();
      skip(". ");
      day = number(1, 2);
      require(skip(", "));
      year = number(4, 4);
    } else if (digits_ahead() == 8 && rest_.size() > 8 && rest_[8] == 'T') {
      year = number(4, 4);
      month = number(2, 2);
      day = number(2, 2);
    } else if (digits_ahead() == 4) {
      year = number(4, 4);
      const char separator = rest_.empty() ? ' ' : rest_[0];
      require(take('-') || take('/') || take('.'));
      month = number(1, 2);
      require(take(separator));
      day = number(1, 2);
    } else {
      day = number(1, 2);
      const char separator = rest_.empty() ? ' ' : rest_[0];
      require(skip("./- "));
      if (at_word()) {
        month = month_name();
        require(skip(".-/, "));
      } else {
        month = number(1, 2);
        // With points the day comes first, unless the user says otherwise.
        require(separator != ' ' && take(separator) && (separator == '.' || order != DateOrder::unknown));
        if (order == DateOrder::month_first) std::swap(day, month);
      }
      year = number(4, 4);
    }
    return chrono::year{year} / month / day;
  }

  Millis time_of_day() {
    const bool compact = digits_ahead() >= 4;
    int hour = number(1, 2);
    require(compact || take(':'));
    const int minute = number(2, 2);
    const int second = (compact ? digits_ahead() > 0 : take(':')) ? number(2, 2) : 0;
    int millis = 0;
    if (take('.') || take(',')) {
      const std::size_t places = std::min<std::size_t>(digits_ahead(), 3);
      millis = number(1, 3) * (places == 1 ? 100 : places == 2 ? 10 : 1);
      skip("0123456789");
    }
    skip(" ");
    if (const bool afternoon = take_word("pm"); afternoon || take_word("am")) {
      require(hour >= 1 && hour <= 12);
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    require(hour < 24 && minute < 60 && second < 60);
    return chrono::hours{hour} + chrono::minutes{minute} + chrono::seconds{second} + Millis{millis};
  }

  std::optional<Millis> offset() {
    skip(" ");
    const bool utc = take('Z') || take('z') || take_word("utc") || take_word("gmt");
    const bool west = take('-');
    if (!west && !take('+')) return utc ? std::optional{Millis{0}} : std::nullopt;
    const int hours = number(2, 2);
    const int minutes = take(':') || !rest_.empty() ? number(2, 2) : 0;
    require(hours < 24 && minutes < 60);
    return (chrono::hours{hours} + chrono::minutes{minutes}) * (west ? -1 : 1);
  }

  std::string_view rest_;
  bool failed_ = false;
};

/// 2026-03-09 14:30:00, with or without a T, a fraction and a Z, is most of what is ever read. Nothing for all else.
[[gnu::flatten]] std::optional<Timestamp> read_usual_time(std::string_view text, const Zone& zone) {
  const bool is_utc = text.ends_with('Z');
  text.remove_suffix(is_utc ? 1 : 0);
  if (text.size() < 19 || text[4] != '-' || text[7] != '-' || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' ||
      text[16] != ':')
    return std::nullopt;
  bool sound = text.size() == 19 || (text[19] == '.' && text.size() > 20 && text.size() <= 23);
  const auto digit = [&](std::size_t at) {
    const char c = at < text.size() ? text[at] : '0';
    sound &= is_digit(c);
    return c - '0';
  };
  const auto two = [&](std::size_t at) { return 10 * digit(at) + digit(at + 1); };
  const chrono::year_month_day day = chrono::year{100 * two(0) + two(2)} / two(5) / two(8);
  const auto [hour, minute, second, millis] = std::array{two(11), two(14), two(17), 10 * two(20) + digit(22)};
  if (!sound || !day.ok() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  const WallTime wall = chrono::local_days{day} + Millis{((hour * 60 + minute) * 60 + second) * 1000 + millis};
  return is_utc ? Timestamp{wall.time_since_epoch()} : zone.instant(wall);
}

bool is_compact_date(double number) {
  return number >= 1900'00'00 && number < 2200'00'00 && number == std::floor(number);
}

}  // namespace

std::optional<Timestamp> parse_written_time(std::string_view text, const Zone& zone, DateOrder order) {
  const std::optional<Timestamp> usual = read_usual_time(text, zone);
  return usual ? usual : TimeScanner{text}.read(zone, order);
}

std::optional<Timestamp> time_from_number(double number, const Zone& zone) {
  if (is_compact_date(number)) {
    const int digits = static_cast<int>(number);
    const chrono::year_month_day date = chrono::year{digits / 10000} / (digits / 100 % 100) / (digits % 100);
    return date.ok() ? std::optional{zone.instant(chrono::local_days{date})} : std::nullopt;
  }
  // From 1e13 on are 20260309120000 and microseconds, either of which would land centuries ahead.
  if (!(number >= 0 && number < 1e13)) return std::nullopt;
  // Nobody means the 1970s by 2026, 202603 or 202603091200.
  for (const double year : {number, number / 1e2, number / 1e8}) {
    if (year >= 1950 && year < 2100) return std::nullopt;
  }
  return from_millis(std::round(number < 1e11 ? number * 1000 : number));
}

TimeRange parse_given_time(std::string_view text, const Zone& zone, Timestamp now, const Location& where) {
  const Duration day{.days = 1};
  const auto whole_day = [&](Timestamp time) {
    return TimeRange{zone.period_start(time, day), zone.next_period(time, day) - k_instant};
  };
  const std::string word = lower(trim(text));
  if (word == "now") return {now, now};
  if (word == "today") return whole_day(now);
  if (word == "yesterday") return whole_day(zone.add(now, day, -1));
  if (const auto number = parse_number(word)) {
    if (const auto time = time_from_number(*number, zone)) {
      return is_compact_date(*number) ? whole_day(*time) : TimeRange{*time, *time};
    }
  } else if (const auto age = parse_duration(trim(text))) {
    return {zone.add(now, *age, -1), zone.add(now, *age, -1)};
  } else if (const auto time = parse_written_time(text, zone)) {
    const bool bare_date =
        !contains(word, ":") && !(word.size() > 8 && word[8] == 't' && is_digit(word[0]) && is_digit(word[7]));
    return bare_date ? whole_day(*time) : TimeRange{*time, *time};
  }
  throw UsageError{where, excerpt(text) + " is not a date or time",
                   "write it like 2026-03-09, 2026-03-09T14:30:00Z, Unix seconds, today, yesterday or 7d"};
}

}  // namespace tidemark
