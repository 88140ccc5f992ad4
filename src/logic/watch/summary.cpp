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

std::vector<Frequent> most_frequent(const CellCounts& counts, std::size_t most, bool keeps_text) {
  struct Ranked {
    double count;
    TextId id;
    const std::string* text;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(counts.size());
  for (const auto& [text, count] : counts) ranked.push_back({count, text_id(text), &text});
  const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(most, ranked.size()));
  std::ranges::partial_sort(ranked, end, {}, [](const Ranked& one) { return std::pair{-one.count, one.id}; });
  std::vector<Frequent> list;
  for (const auto& [count, id, text] : std::span{ranked.begin(), end}) {
    // No message needs one cell among many others.
    const bool is_kept = keeps_text && text->size() <= k_longest_kept_text && (count > 1 || counts.size() <= most);
    list.push_back({id, count, is_kept ? std::optional{*text} : std::nullopt});
  }
  return list;
}

TextSummary summarise_text(const CellCounts& counts, double numeric) {
  TextSummary summary{.numeric = numeric};
  CellCounts shapes;
  Moments lengths;
  for (const auto& [text, count] : counts) {
    const bool has_capital = std::ranges::any_of(text, is_capital);
    const bool has_small = std::ranges::any_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool is_plain = std::ranges::all_of(text, is_ascii);
    summary.padded += trim(text).size() < text.size() ? count : 0;
    summary.non_ascii += is_plain ? 0 : count;
    summary.garbled += !is_plain && is_garbled(text) ? count : 0;
    summary.upper += has_capital && !has_small ? count : 0;
    summary.lower += has_small && !has_capital ? count : 0;
    lengths.add(std::log(std::max(1.0, static_cast<double>(code_points(text)))), count);
    shapes[shape_of(text)] += count;
  }
  summary.length = rounded(std::exp(lengths.mean()), 4);
  summary.length_spread = rounded(lengths.deviation(), 3);
  summary.shapes = most_frequent(shapes, k_shapes_listed, true);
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

/// Reads the cells that are no numbers.
std::vector<Weighted> read_times(const std::vector<const CellCounts::value_type*>& cells, const CellReading& reading) {
  std::vector<Weighted> best;
  std::pair best_fit{0.0, 0.0};
  const double around = static_cast<double>(to_millis(reading.around)) / 1000;
  for (const CellReading::ReadTime& read : reading.times) {
    std::vector<Weighted> seconds;
    double distance = 0;
    for (const CellCounts::value_type* cell : cells) {
      const std::optional<Timestamp> time = read(cell->first);
      if (!time) continue;
      seconds.push_back({static_cast<double>(to_millis(*time)) / 1000, cell->second});
      distance += std::abs(seconds.back().value - around) * cell->second;
    }
    if (const std::pair fit{total_of(seconds), -distance}; fit > best_fit) {
      best_fit = fit;
      best = std::move(seconds);
    }
  }
  return best;
}

/// A column's cells, read as far as they can be.
struct ReadCells {
  CellCounts spelt_alike{};  ///< With one spelling for each number, so that 1.0 in a file is 1 in a table.
  std::vector<Weighted> numbers{};
  std::vector<Weighted> seconds{};
  double commas = 0;  ///< Among the numbers.
};

ReadCells read_cells(const CellCounts& counts, const CellReading& reading, bool respells) {
  ReadCells cells;
  std::vector<const CellCounts::value_type*> others;
  if (respells) cells.spelt_alike.reserve(counts.size());
  for (const CellCounts::value_type& cell : counts) {
    const auto& [text, count] = cell;
    const std::optional<double> number = reading.number ? reading.number(text) : std::nullopt;
    if (number && std::isfinite(*number)) {
      cells.numbers.push_back({*number, count});
      cells.commas += contains(text, ",") ? count : 0;
    }
    if (respells) cells.spelt_alike[number && std::abs(*number) < 1e15 ? exact_number(*number + 0.0) : text] += count;
    if (!number) others.push_back(&cell);
  }
  cells.seconds = respells ? numbers_as_times(cells.numbers, reading.zone) : read_times(others, reading);
  return cells;
}

/// The texts of the listed values, long ones too.
Names typical_cells(const CellCounts& counts, const std::vector<Frequent>& listed) {
  Names cells;
  for (const auto& [text, count] : counts) {
    if (count >= listed.back().count && std::ranges::count(listed, text_id(text), &Frequent::id) > 0 &&
        !is_placeholder(text))
      cells.push_back(text);
  }
  return cells;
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

void summarise(const CellCounts& counts, const CellReading& reading, ColumnProfile& column) {
  if (counts.empty()) return;
  const bool is_number = column.kind == Kind::number;
  ReadCells cells = read_cells(counts, reading, is_number);
  const CellCounts& values = is_number ? cells.spelt_alike : counts;
  for (const auto& [text, count] : values) {
    column.cells += count;
    column.placeholders += is_placeholder(text) ? count : 0;
    column.content += text_id(text) * static_cast<TextId>(count);
  }
  column.distinct = static_cast<double>(values.size());
  column.values = most_frequent(values, k_values_listed, reading.keeps_cells && reading.is_written);
  if (column.kind == Kind::text)
    column.privacy = ColumnPrivacy{column.name}.of_most(typical_cells(values, column.values));
  if (!is_number && reading.is_written) column.text = summarise_text(counts, total_of(cells.numbers));
  const double readable = column.cells - column.placeholders;
  if (!cells.numbers.empty() && 2 * total_of(cells.numbers) >= readable) {
    column.numbers = summarise_numbers(std::move(cells.numbers), reading.keeps_cells);
    column.numbers->commas = cells.commas;
  }
  if (!cells.seconds.empty() && 2 * total_of(cells.seconds) >= readable)
    column.times = summarise_times(std::move(cells.seconds), reading);
}

}  // namespace tidemark
