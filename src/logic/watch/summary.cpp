#include "logic/watch/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "base/written_time.hpp"
#include "logic/model/personal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_values_listed = 12;
constexpr std::size_t k_shapes_listed = 6;

constexpr std::size_t k_longest_shape = 12;
/// More than this are the noise of binary fractions.
constexpr int k_most_decimals = 6;

struct Weighted {
  double value;
  double count;
};

double rounded(double value, int digits) { return parse_number(fmt::format("{:.{}g}", value, digits)).value_or(0); }

/// A mean and a standard deviation.
class Moments {
 public:
  void add(double value, double count) {
    count_ += count;
    const double step = value - mean_;
    mean_ += step * count / count_;
    squares_ += step * (value - mean_) * count;
  }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double deviation() const { return empty() ? 0 : std::sqrt(std::max(0.0, squares_) / count_); }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

double total_of(const std::vector<Weighted>& values) {
  double total = 0;
  for (const Weighted& one : values) total += one.count;
  return total;
}

Quantiles quantiles_of(std::vector<Weighted>& values) {
  std::ranges::sort(values, {}, &Weighted::value);
  const double total = total_of(values);
  const auto at = [&](double share) {
    double below = 0;
    return std::ranges::find_if(values, [&](const Weighted& one) { return (below += one.count) >= share * total; })
        ->value;
  };
  return {values.front().value, at(0.1), at(0.5), at(0.9), values.back().value};
}

NumberSummary summarise_numbers(std::vector<Weighted> values, bool keeps_cells) {
  const Quantiles at = quantiles_of(values);
  NumberSummary numbers{.count = total_of(values)};
  Moments logarithms;
  for (const auto& [value, count] : values) {
    const int decimals = decimals_of(value);
    numbers.zeros += value == 0 ? count : 0;
    numbers.negatives += value < 0 ? count : 0;
    numbers.whole += decimals == 0 ? count : 0;
    numbers.decimals += decimals * count;
    if (value != 0) logarithms.add(std::log(std::abs(value)), count);
  }
  numbers.decimals = rounded(numbers.decimals / numbers.count, 3);
  const bool is_of_many = keeps_cells && numbers.count >= k_rows_to_share_a_cell;
  numbers.magnitude = logarithms.empty() ? 0 : rounded(std::exp(logarithms.mean()), is_of_many ? 5 : 3);
  numbers.magnitude_spread = rounded(logarithms.deviation(), 3);
  numbers.spread = rounded(at.high / 2 - at.low / 2, 3) * 2;
  // A quantile is a cell, so unless many rows share it, it is only roughly there.
  const auto kept = [&](double quantile) {
    if (!keeps_cells) return rounded(quantile, 2);
    const bool is_shared =
        std::ranges::lower_bound(values, quantile, {}, &Weighted::value)->count >= k_rows_to_share_a_cell;
    return is_shared ? rounded(quantile, 6)
                     : blurred(quantile, std::max(numbers.spread, std::abs(quantile - at.median)));
  };
  numbers.quantiles = {kept(at.lowest), kept(at.low), kept(at.median), kept(at.high), kept(at.highest)};
  return numbers;
}

TimeSummary summarise_times(std::vector<Weighted> seconds, const CellReading& reading) {
  const Quantiles at = quantiles_of(seconds);
  const double grain = reading.keeps_cells ? 60 : 600;
  const auto kept = [&](double time) { return std::floor(time / grain) * grain; };
  TimeSummary times{
      .count = total_of(seconds), .early = kept(at.low), .median = kept(at.median), .newest = kept(at.highest)};
  for (const auto& [time, count] : seconds) {
    if (reading.zone.wall(from_millis(time * 1000)).time_since_epoch() % k_day == Millis{0}) times.midnights += count;
  }
  return times;
}

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

/// Each run of capitals, of other letters or of digits is one sign.
std::string shape_of(std::string_view text) {
  std::string shape;
  for (const char c : text) {
    const char sign = is_digit(c) ? '9' : is_capital(c) ? 'A' : is_letter(c) || !is_ascii(c) ? 'a' : c;
    if (shape.empty() || shape.back() != sign) shape += sign;
    if (shape.size() == k_longest_shape) break;
  }
  return shape;
}

struct CountedValue {
  double count;
  TextId id;
  std::string_view text;
};

std::vector<CountedValue> with_ids(const TextCounts& counts) {
  std::vector<CountedValue> values;
  values.reserve(counts.size());
  for (const auto& [text, count] : counts) values.push_back({count, text_id(text), text});
  return values;
}

/// Moves them to the front of `values`.
std::vector<Frequent> most_frequent(std::vector<CountedValue>& values, std::size_t most, bool keeps_text) {
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(std::min(most, values.size()));
  std::ranges::partial_sort(values, end, {}, [](const CountedValue& one) { return std::pair{-one.count, one.id}; });
  std::vector<Frequent> list;
  for (const auto& [count, id, text] : std::span{values.begin(), end}) {
    // No message needs one cell among many others.
    const bool is_kept = keeps_text && text.size() <= k_longest_kept_text && (count > 1 || values.size() <= most);
    list.push_back({id, count, is_kept ? std::optional<std::string>{text} : std::nullopt});
  }
  return list;
}

TextSummary summarise_text(const TextCounts& counts, double numeric) {
  TextSummary summary{.numeric = numeric};
  TextCounts shapes;
  Moments lengths;
  for (const auto& [text, count] : counts) {
    bool has_capital = false;
    bool has_small = false;
    bool is_plain = true;
    for (const char c : text) {
      has_capital |= is_capital(c);
      has_small |= c >= 'a' && c <= 'z';
      is_plain &= is_ascii(c);
    }
    summary.padded += trim(text).size() < text.size() ? count : 0;
    summary.non_ascii += is_plain ? 0 : count;
    summary.garbled += !is_plain && is_garbled(text) ? count : 0;
    summary.upper += has_capital && !has_small ? count : 0;
    summary.lower += has_small && !has_capital ? count : 0;
    lengths.add(std::log(std::max(1.0, static_cast<double>(is_plain ? text.size() : code_points(text)))), count);
    shapes.add(shape_of(text), count);
  }
  summary.length = rounded(std::exp(lengths.mean()), 4);
  summary.length_spread = rounded(lengths.deviation(), 3);
  std::vector<CountedValue> ranked = with_ids(shapes);
  summary.shapes = most_frequent(ranked, k_shapes_listed, true);
  return summary;
}

/// Dates are often kept as 20260309, or as Unix time. An id of that size reads as one too, which does no harm.
std::vector<Weighted> numbers_as_times(const std::vector<Weighted>& numbers, const Zone& zone) {
  std::vector<Weighted> seconds;
  for (const auto& [number, count] : numbers) {
    const bool is_recent = (number >= 19900101 && number <= 20991231) || (number >= 1e9 && number < 4e9) ||
                           (number >= 1e12 && number < 4e12);
    const std::optional<Timestamp> time = is_recent ? time_from_number(number, zone) : std::nullopt;
    if (!time || to_millis(*time) < 600'000'000'000) return {};
    seconds.push_back({static_cast<double>(to_millis(*time)) / 1000, count});
  }
  return seconds;
}

double seconds_of(Timestamp time) { return static_cast<double>(to_millis(time)) / 1000; }

/// Reads the cells that are no numbers.
std::vector<std::optional<Timestamp>> read_times(const TextCounts& cells,
                                                 const std::vector<std::optional<double>>& numbers,
                                                 const CellReading& reading) {
  std::vector<std::optional<Timestamp>> best;
  std::pair best_fit{0.0, 0.0};
  for (const CellReading::ReadTime& read : reading.times) {
    std::vector<std::optional<Timestamp>> times(cells.size());
    double count = 0;
    double distance = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!numbers[i]) times[i] = read(cells[i].text);
      if (!times[i]) continue;
      count += cells[i].count;
      distance += std::abs(seconds_of(*times[i]) - seconds_of(reading.around)) * cells[i].count;
    }
    if (const std::pair fit{count, -distance}; fit > best_fit) {
      best_fit = fit;
      best = std::move(times);
    }
  }
  best.resize(cells.size());
  return best;
}

/// Whether `exact_number` would give this very text of a number. It is far quicker to tell than to ask.
bool is_spelt_exactly(std::string_view text) {
  constexpr std::size_t k_sure_digits = 15;
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.size() > k_sure_digits || !is_digit(digits.front())) return false;
  const bool has_mark = !std::ranges::all_of(digits, [](char c) { return is_digit(c); });
  if (!has_mark) return digits.front() != '0' || text == "0";
  return std::ranges::count_if(digits, [](char c) { return !is_digit(c); }) == 1 && contains(digits, ".") &&
         digits.back() > '0' && !digits.starts_with("0.0000");
}

/// With one spelling for each number, so that 1.0 in a file is 1 in a table. Nothing if they are so already.
std::optional<TextCounts> spelt_alike(const TextCounts& cells, const CellValues& values) {
  const auto stays = [&](std::size_t i) {
    const std::optional<double> number = values.numbers[i];
    return !number || !(std::abs(*number) < 1e15) || is_spelt_exactly(cells[i].text);
  };
  std::size_t staying = 0;
  while (staying < cells.size() && stays(staying)) ++staying;
  if (staying == cells.size()) return std::nullopt;
  TextCounts alike;
  for (std::size_t i = 0; i < cells.size(); ++i)
    alike.add(stays(i) ? cells[i].text : exact_number(*values.numbers[i]), cells[i].count);
  return alike;
}

void summarise_values(const TextCounts& cells, const CellReading& reading, ColumnProfile& column) {
  std::vector<CountedValue> values = with_ids(cells);
  for (const auto& [count, id, text] : values) {
    column.cells += count;
    column.placeholders += is_placeholder(text) ? count : 0;
    column.content += id * static_cast<TextId>(count);
  }
  column.distinct = static_cast<double>(values.size());
  column.values = most_frequent(values, k_values_listed, reading.keeps_cells && reading.is_written);
  if (column.kind != Kind::text) return;
  Names typical;
  for (const CountedValue& value : std::span{values}.first(column.values.size())) {
    if (!is_placeholder(value.text)) typical.emplace_back(value.text);
  }
  column.privacy = ColumnPrivacy{column.name}.of_most(typical);
}

}  // namespace

bool is_garbled(std::string_view text) {
  // The replacement character, and the first bytes of most UTF-8 letters as Windows-1252 shows them.
  return std::ranges::any_of(std::array{"\uFFFD", "Ã\xC2", "Â\xC2", "â€", "Ð\xC2", "Å\xC2"},
                             [&](const char* mark) { return contains(text, mark); });
}

int decimals_of(double value) {
  int decimals = 0;
  for (; decimals < k_most_decimals && std::abs(value - std::round(value)) > 1e-12 * std::abs(value); ++decimals)
    value *= 10;
  return decimals;
}

const Names& placeholder_words() {
  static const Names k_words{"",        "na",   "n/a",     "#n/a",  "nan",     "nat",   "null",    "(null)",
                             "\\n",     "none", "nil",     "-",     "--",      "?",     "unknown", "undefined",
                             "missing", "tbd",  "#value!", "#ref!", "#div/0!", "#name?"};
  return k_words;
}

bool is_placeholder(std::string_view text) {
  const std::string_view word = trim(text);
  return word.size() < 10 && (word.empty() || !is_digit(word.back())) && is_one_of(lower(word), placeholder_words());
}

bool is_sentinel(std::string_view text) {
  // 99.99 is a price.
  const bool is_of_nines =
      text.find_first_not_of("-9.") == std::string_view::npos && (text.starts_with("999") || text.starts_with("-99"));
  return is_of_nines || is_placeholder(text);
}

CellValues read_values(const TextCounts& cells, const CellReading& reading, Kind kind) {
  CellValues values;
  values.numbers.reserve(cells.size());
  for (const auto& [text, count] : cells)
    values.numbers.push_back(reading.number ? reading.number(text) : std::nullopt);
  if (kind != Kind::number) values.times = read_times(cells, values.numbers, reading);
  return values;
}

void summarise(const TextCounts& cells, const CellValues& values, const CellReading& reading, ColumnProfile& column) {
  if (cells.empty()) return;
  const bool is_number = column.kind == Kind::number;
  const std::optional<TextCounts> respelt = is_number ? spelt_alike(cells, values) : std::nullopt;
  summarise_values(respelt ? *respelt : cells, reading, column);
  std::vector<Weighted> numbers;
  std::vector<Weighted> seconds;
  double commas = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto& [text, count] = cells[i];
    if (const std::optional<double> number = values.numbers[i]; number && std::isfinite(*number)) {
      numbers.push_back({*number, count});
      commas += std::ranges::count(text, ',') > 0 ? count : 0;
    }
    if (!is_number && values.times[i]) seconds.push_back({seconds_of(*values.times[i]), count});
  }
  if (is_number) seconds = numbers_as_times(numbers, reading.zone);
  if (!is_number && reading.is_written) column.text = summarise_text(cells, total_of(numbers));
  const double readable = column.cells - column.placeholders;
  if (!numbers.empty() && 2 * total_of(numbers) >= readable) {
    column.numbers = summarise_numbers(std::move(numbers), reading.keeps_cells);
    column.numbers->commas = commas;
  }
  if (!seconds.empty() && 2 * total_of(seconds) >= readable)
    column.times = summarise_times(std::move(seconds), reading);
}

}  // namespace tidemark
