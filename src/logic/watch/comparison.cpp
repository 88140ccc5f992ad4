#include "logic/watch/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>
#include <span>

#include "logic/watch/signal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_nights_compared = 28;
constexpr std::size_t k_values_compared = 3;
/// A column of more values holds things such as addresses, of which the commonest says nothing.
constexpr double k_most_categories = 30;

/// A column on one night. Its profile is null for the rows, and where the night lacks it.
struct Seen {
  const WatchedNight* night;
  const ColumnProfile* column;

  [[nodiscard]] const TableProfile& table() const { return night->profile.table; }
};

Seen seen_on(const WatchedNight& night, const std::string& name) { return {&night, night.profile.table.column(name)}; }

std::string plain_words(double value) { return short_number(value, 4); }
std::string count_words(double value) { return short_number(value, 9); }

/// Of a time's distance from the start of its night.
std::string offset_words(double seconds) {
  return (seconds < 0 ? "−" : "+") + format_duration(std::chrono::minutes{std::llround(std::abs(seconds) / 60)});
}

class Comparer {
 public:
  using Read = std::function<std::optional<double>(const Seen&)>;

  Comparer(Seen tonight, std::vector<Seen> past) : tonight_{tonight}, past_{std::move(past)} {}

  void add(const std::string& what, std::string (*words)(double), const Read& read) {
    std::vector<double> usual;
    for (const Seen& then : past_) {
      if (const std::optional<double> value = read(then)) usual.push_back(*value);
    }
    const std::optional<double> now = read(tonight_);
    if (usual.empty() && !now) return;
    Compared& row = rows_.emplace_back(Compared{what, "", now ? words(*now) : ""});
    if (usual.empty()) return;
    const auto [least, most] = std::ranges::minmax(usual);
    row.usual = words(least) == words(most) ? words(least) : words(least) + " to " + words(most);
  }

  /// For what is in one of a column's optional summaries.
  template <class Summary, class Value>
  void add(const std::string& what, std::string (*words)(double), std::optional<Summary> ColumnProfile::*part,
           const Value& value) {
    add(what, words, [&](const Seen& seen) -> std::optional<double> {
      if (seen.column == nullptr || !(seen.column->*part)) return std::nullopt;
      return value(*(seen.column->*part), seen);
    });
  }

  void add_kind() {
    const auto kind = [](const Seen& seen) {
      return seen.column != nullptr ? kind_name(seen.column->kind) : "not there";
    };
    rows_.push_back({"kind", past_.empty() ? "" : kind(past_.back()), kind(tonight_)});
  }

  /// The commonest of the last sound night, and of this one.
  void add_values() {
    std::set<TextId> listed;
    for (const Seen& source : {past_.empty() ? tonight_ : past_.back(), tonight_}) {
      if (source.column == nullptr || source.column->distinct > k_most_categories) continue;
      const std::vector<Frequent>& values = source.column->values;
      for (const Frequent& value : std::span{values}.first(std::min(values.size(), k_values_compared))) {
        if (value.text && value.count > 1 && listed.insert(value.id).second)
          add("is " + excerpt(*value.text), percent, [&](const Seen& seen) { return share_of(value.id, seen); });
      }
    }
  }

  std::vector<Compared> rows() && { return std::move(rows_); }

 private:
  /// Nothing where the value may be among those that were too rare to be listed.
  static std::optional<double> share_of(TextId id, const Seen& seen) {
    if (seen.column == nullptr || seen.column->cells == 0) return std::nullopt;
    const auto found = std::ranges::find(seen.column->values, id, &Frequent::id);
    if (found != seen.column->values.end()) return found->count / seen.column->cells;
    return seen.column->lists_all_values() ? std::optional{0.0} : std::nullopt;
  }

  Seen tonight_;
  std::vector<Seen> past_;
  std::vector<Compared> rows_;
};

void compare_rows(Comparer& comparer) {
  comparer.add("rows", count_words, [](const Seen& seen) { return seen.table().rows; });
  comparer.add("repeat another row", percent, [](const Seen& seen) {
    return seen.table().sampled > 0 ? std::optional{1 - seen.table().distinct / seen.table().sampled} : std::nullopt;
  });
  comparer.add("columns", count_words, [](const Seen& seen) {
    return seen.table().rows > 0 ? std::optional{static_cast<double>(seen.table().columns.size())} : std::nullopt;
  });
}

void compare_column(Comparer& comparer, bool shows_cells) {
  comparer.add_kind();
  comparer.add("filled", percent, [](const Seen& seen) {
    return seen.column != nullptr ? std::optional{seen.column->filled / seen.table().rows} : std::nullopt;
  });
  comparer.add("distinct values", count_words, [](const Seen& seen) {
    return seen.column != nullptr ? std::optional{seen.column->distinct} : std::nullopt;
  });
  constexpr auto k_numbers = &ColumnProfile::numbers;
  for (const auto& [what, quantile] :
       {std::pair{"lowest", &Quantiles::lowest}, {"median", &Quantiles::median}, {"highest", &Quantiles::highest}}) {
    const auto read = [member = quantile](const NumberSummary& numbers, const Seen& /*seen*/) {
      return numbers.quantiles.*member;
    };
    if (shows_cells) comparer.add(what, plain_words, k_numbers, read);
  }
  comparer.add("typical size", plain_words, k_numbers,
               [](const NumberSummary& numbers, const Seen& /*seen*/) { return numbers.magnitude; });
  comparer.add("is 0", percent, k_numbers,
               [](const NumberSummary& numbers, const Seen& /*seen*/) { return numbers.zeros / numbers.count; });
  comparer.add("characters", plain_words, &ColumnProfile::text,
               [](const TextSummary& text, const Seen& /*seen*/) { return text.length; });
  comparer.add("newest, from the night's start", offset_words, &ColumnProfile::times,
               [](const TimeSummary& times, const Seen& seen) {
                 return times.newest - static_cast<double>(to_millis(seen.night->time)) / 1000;
               });
  if (shows_cells) comparer.add_values();
}

}  // namespace

std::vector<Compared> compare_with_usual(const std::string& column, const WatchedNight& night,
                                         std::span<const WatchedNight> earlier, bool shows_cells) {
  std::vector<Seen> past;
  for (auto then = earlier.rbegin(); then != earlier.rend() && past.size() < k_nights_compared; ++then) {
    if (!then->faults.contains({.column = column})) past.push_back(seen_on(*then, column));
  }
  std::ranges::reverse(past);
  Comparer comparer{seen_on(night, column), std::move(past)};
  column.empty() ? compare_rows(comparer) : compare_column(comparer, shows_cells);
  return std::move(comparer).rows();
}

}  // namespace tidemark
