// The signals about a column of numbers.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "logic/watch/column_judge.hpp"
#include "logic/watch/frequent_signals.hpp"

namespace tidemark {
namespace {

// On the scale of logarithms.
/// A steady level fails when it is about a fifth off.
constexpr double k_least_magnitude_noise = 0.03;
/// A steady tail fails when it is about three times as far out.
constexpr double k_least_tail_noise = 0.15;
/// A steady spread fails when a fifth of the cells are about a hundred times off.
constexpr double k_least_mixture_noise = 0.2;
/// That of the rows that were added fails when it is about five times off. It is told from two rounded means, which
/// takes so many cells and such a share of the old ones.
constexpr double k_least_added_noise = 0.25;
constexpr double k_fewest_added = 10;
constexpr double k_least_added_share = 0.001;
/// So many different numbers that are so many times off are in another unit, however few nights there are.
constexpr double k_values_of_a_unit = 20;
constexpr double k_gross_factor = 30;
/// In digits after the mark: a steady precision fails when it gains or loses one.
constexpr double k_least_decimals_noise = 0.125;

struct NumberTrait {
  SignalKind signal;
  const char* words;
  double NumberSummary::*count;
  Side side;
};

constexpr std::array k_number_traits{
    NumberTrait{"zero_share", "is 0", &NumberSummary::zeros, Side::rise},
    NumberTrait{"whole_share", "is a whole number", &NumberSummary::whole, Side::both},
    NumberTrait{"comma_share", "is written with a comma", &NumberSummary::commas, Side::both},
};

struct Tail {
  SignalKind signal;
  const char* words;
  double Quantiles::*value;
  Side side;
  bool is_decile = false;
};

/// The first decile may rise, since that is what growth does to it long before it moves the magnitude.
constexpr std::array k_tails{
    Tail{"lowest", "its lowest value", &Quantiles::lowest, Side::fall},
    Tail{"low_decile", "its first decile", &Quantiles::low, Side::fall, true},
    Tail{"high_decile", "its last decile", &Quantiles::high, Side::both, true},
    Tail{"highest", "its highest value", &Quantiles::highest, Side::rise},
};

template <class Read>
std::optional<Trace> number_levels(const ColumnJudge& judge, const Read& read) {
  return judge.levels([&](const ColumnNight& night) -> std::optional<double> {
    return night.column->numbers ? read(*night.column->numbers) : std::optional<double>{};
  });
}

Trace quantile_levels(const ColumnJudge& judge, double Quantiles::*quantile) {
  return number_levels(judge, [&](const NumberSummary& numbers) { return numbers.quantiles.*quantile; }).value();
}

ColumnJudge::ReadShare share_of_numbers(double NumberSummary::*count) {
  return [count](const ColumnNight& night) -> std::optional<Share> {
    if (!night.column->numbers) return std::nullopt;
    return Share{*night.column->numbers.*count, night.column->numbers->count};
  };
}

std::optional<double> if_positive(double value) { return value > 0 ? std::optional{value} : std::nullopt; }

/// A temperature near 0 changes its magnitude by any factor, so the numbers must also have moved or spread.
Surprise movement(const ColumnJudge& judge) {
  const Trace medians = quantile_levels(judge, &Quantiles::median);
  const Trace spreads = number_levels(judge, [](const NumberSummary& numbers) { return numbers.spread; }).value();
  const double spread = typical(spreads);
  const Surprise moved =
      level_surprise(medians.past, medians.tonight, {std::identity{}, spread * k_least_magnitude_noise});
  const auto relative = [&](double value) { return logarithm(value + spread * 1e-4); };
  return stronger(moved, level_surprise(spreads.past, spreads.tonight, {relative, k_least_tail_noise}));
}

/// In a column's first two weeks, when no odds could tell even these.
void judge_gross_numbers(const ColumnJudge& judge, const Trace& magnitudes) {
  const ColumnProfile& column = judge.column();
  const auto [least, most] = std::ranges::minmax(magnitudes.past, {}, &Reading::value);
  const double now = magnitudes.tonight.value;
  if (column.distinct >= k_values_of_a_unit && most.value <= 2 * least.value &&
      (now > k_gross_factor * most.value || k_gross_factor * now < least.value) &&
      magnitudes.past.size() < k_nights_to_learn)
    judge.fail("magnitude", now > most.value ? Reason::above : Reason::below, now,
               fmt::format("{} is typically {}, and was {}", judge.name(), magnitudes.words(now),
                           magnitudes.words(magnitudes.past.back().value)));
  const Frequent& top = column.values[0];
  const auto had_it = [&](const ColumnNight& night) {
    return std::ranges::count(night.column->values, top.id, &Frequent::id) > 0;
  };
  if (top.text && is_sentinel(*top.text) && !is_placeholder(*top.text) &&
      ColumnJudge::is_gross(top.count, column.cells) && std::ranges::none_of(judge.past(), had_it))
    judge.fail("new_value_share", Reason::above, top.count / column.cells,
               Message{judge.name() + " is "} + value_words(column, top) +
                   fmt::format(", which is new, in {} of its cells", percent(top.count / column.cells)));
}

void judge_magnitude(const ColumnJudge& judge, const Trace& trace) {
  const NumberSummary& numbers = judge.column().numbers.value();
  const double spread =
      typical(number_levels(judge, [](const NumberSummary& one) { return one.magnitude_spread; }).value());
  const double by_chance = spread / std::sqrt(numbers.count - numbers.zeros) / 2;
  Surprise surprise =
      level_surprise(trace.past, trace.tonight, {logarithm, std::max(k_least_magnitude_noise, by_chance)});
  if (surprise.score > 0) surprise.score = std::min(surprise.score, movement(judge).score);
  judge.add(
      "magnitude", trace, surprise, [&](const Signal& signal, const std::string& value, const std::string& usual) {
        const double ratio = signal.finding.value / std::sqrt(signal.finding.lower) / std::sqrt(signal.finding.upper);
        return fmt::format("{} is {} times its usual size: typically {}, usually {}", judge.name(),
                           short_number(ratio, 2), value, usual);
      });
}

/// Of a table that is only added to, where the old rows hide a new unit.
void judge_added_magnitude(const ColumnJudge& judge) {
  if (judge.tonight().column_before == nullptr) return;
  const std::optional<Trace> trace = judge.levels([](const ColumnNight& night) -> std::optional<double> {
    if (night.column_before == nullptr || !night.column_before->numbers || !night.column->numbers) return std::nullopt;
    const NumberSummary& before = *night.column_before->numbers;
    const NumberSummary& now = *night.column->numbers;
    const double old_cells = before.count - before.zeros;
    const double added = now.count - now.zeros - old_cells;
    if (added < k_fewest_added || added < k_least_added_share * old_cells || before.magnitude <= 0) return std::nullopt;
    return before.magnitude * std::pow(now.magnitude / before.magnitude, (old_cells + added) / added);
  });
  if (!trace) return;
  judge.add("magnitude", *trace, level_surprise(trace->past, trace->tonight, {logarithm, k_least_added_noise}),
            [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
              return fmt::format("{} is typically {} in the rows that were added, usually {}", judge.name(), value,
                                 usual);
            });
}

/// Linear near 0 and logarithmic beyond `unit`, so that it serves numbers of either sign.
void judge_tail(const ColumnJudge& judge, const Tail& tail, double unit) {
  const Trace trace = quantile_levels(judge, tail.value);
  // Where most cells are 0, a decile leaves it on any busy night.
  if (tail.is_decile && typical(trace) == 0) return;
  // A tail rests on few cells, and may go back to wherever it has been.
  LevelScale scale{[unit](double value) { return std::asinh(value / unit); }, k_least_tail_noise, tail.side, false,
                   true};
  if (tail.is_decile) {
    // Where the cells lie in clusters, a decile leaps from one to the next, on its way to the usual extreme.
    const double extreme =
        typical(quantile_levels(judge, tail.side == Side::fall ? &Quantiles::lowest : &Quantiles::highest));
    const double room = scale.of(extreme) - scale.of(typical(trace));
    if (room * (trace.tonight.value - typical(trace)) > 0)
      scale.least_noise = std::max(scale.least_noise, std::abs(room) / 4);
  }
  judge.add(tail.signal, trace, level_surprise(trace.past, trace.tonight, scale),
            [&](Signal& signal, const std::string& value, const std::string& usual) {
              signal.is_suspect = is_sentinel(exact_number(signal.finding.value));
              return Message{fmt::format("{} has {} far from all that was seen", judge.name(), tail.words)} +
                     Message::naming(fmt::format(": {}, usually {}", value, usual), "");
            });
}

/// As when only some rows are in another unit, which may move neither the median nor a tail much.
void judge_mixture(const ColumnJudge& judge) {
  Trace trace = number_levels(judge, [](const NumberSummary& numbers) { return numbers.magnitude_spread; }).value();
  trace.words = [](double spread) { return short_number(std::exp(spread), 3); };
  judge.add("magnitude_spread", trace,
            level_surprise(trace.past, trace.tonight, {std::identity{}, k_least_mixture_noise, Side::rise}),
            [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
              return fmt::format("{} mixes magnitudes: its cells differ by a factor of {}, usually {}", judge.name(),
                                 value, usual);
            });
}

/// A temperature drifts through 0 in its own time, so a change of sign is only as odd as some quantile's jump.
void judge_sign(const ColumnJudge& judge) {
  const auto jump = [&] {
    double score = 0;
    for (const Tail& tail : k_tails) {
      const Trace trace = quantile_levels(judge, tail.value);
      score = std::max(score, level_surprise(trace.past, trace.tonight, {std::identity{}, 0}).score);
    }
    return score;
  };
  judge.judge_share("negative_share", "is negative", Side::both, share_of_numbers(&NumberSummary::negatives), {jump});
}

/// Infinities, and what a column's kind forgives although it is no number.
void judge_readability(const ColumnJudge& judge) {
  judge.judge_share(
      "not_finite_share", "is no finite number", Side::rise, [](const ColumnNight& night) -> std::optional<Share> {
        const ColumnProfile& column = *night.column;
        if (column.kind != Kind::number) return std::nullopt;
        return Share{column.cells - column.placeholders - (column.numbers ? column.numbers->count : 0), column.cells};
      });
}

void judge_precision(const ColumnJudge& judge) {
  const Trace trace =
      number_levels(judge, [](const NumberSummary& numbers) -> std::optional<double> {
        const double fractions = numbers.count - numbers.whole;
        return fractions > 0 ? std::optional{numbers.decimals * numbers.count / fractions} : std::nullopt;
      }).value_or(Trace{});
  // One number may well end in zeros.
  if (trace.past.empty() || judge.column().distinct < 2) return;
  const NumberSummary& numbers = judge.column().numbers.value();
  const double by_chance = 0.5 / std::sqrt(std::min(numbers.count - numbers.whole, judge.column().distinct));
  judge.add("decimals", trace,
            level_surprise(trace.past, trace.tonight, {std::identity{}, std::max(k_least_decimals_noise, by_chance)}),
            [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
              return fmt::format("{} has about {} decimals, usually {}", judge.name(), value, usual);
            });
}

}  // namespace

void judge_numbers(const ColumnJudge& judge) {
  judge_readability(judge);
  if (!judge.column().numbers) return;
  for (const NumberTrait& trait : k_number_traits) {
    judge.judge_share(trait.signal, trait.words, trait.side, share_of_numbers(trait.count));
  }
  judge_sign(judge);
  judge_precision(judge);
  const std::optional<Trace> magnitudes =
      number_levels(judge, [](const NumberSummary& numbers) { return if_positive(numbers.magnitude); });
  if (!magnitudes || magnitudes->past.empty()) return;
  if (judge.past().size() < 2 * k_nights_to_learn) judge_gross_numbers(judge, *magnitudes);
  judge_magnitude(judge, *magnitudes);
  judge_added_magnitude(judge);
  if (judge.is_of_segment()) return;
  judge_mixture(judge);
  for (const Tail& tail : k_tails) judge_tail(judge, tail, typical(*magnitudes));
}

}  // namespace tidemark
