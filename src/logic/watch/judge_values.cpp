// The signals about which values a column has, and about the shapes of its text, which are listed in the same way.

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "logic/watch/column_judge.hpp"
#include "logic/watch/frequent_signals.hpp"

namespace tidemark {
namespace {

/// On the scale of logarithms: the number of distinct values fails when it is about halved or doubled.
constexpr double k_least_variety_noise = 0.1;
/// With this many values, the same ones as often again are no chance.
constexpr double k_values_to_see_stalling = 10;
/// As good as all, give or take a value that was too rare to be listed before.
constexpr double k_stuck_share = 0.9;

const std::vector<Frequent>* values_of(const ColumnProfile& column) { return &column.values; }

void judge_variety(const ColumnJudge& judge) {
  const auto per_cell = [](const ColumnNight& night) {
    return night.column->cells > 0 ? std::optional{night.column->distinct / night.column->cells} : std::nullopt;
  };
  const Trace counts = judge
                           .levels([&](const ColumnNight& night) {
                             return per_cell(night) ? std::optional{night.column->distinct} : std::nullopt;
                           })
                           .value();
  const Trace ratios = judge.levels(per_cell).value();
  if (counts.past.empty()) return;
  // Categories keep their number when the table grows, and ids their share.
  const LevelScale scale{logarithm, std::max(k_least_variety_noise, 0.5 / counts.past.back().value), Side::both};
  judge.add(
      "distinct_values", counts,
      weaker(level_surprise(counts.past, counts.tonight, scale), level_surprise(ratios.past, ratios.tonight, scale)),
      [&](const Signal& signal, const std::string& /*value*/, const std::string& usual) {
        return fmt::format("{} has {}, usually {}", judge.name(),
                           counted(static_cast<std::size_t>(signal.finding.value), "distinct value"), usual);
      });
  if (!std::ranges::all_of(ratios.past, [](const Reading& one) { return one.value == 1; })) return;
  judge.judge_share("repeated_share", "repeats a value", Side::rise, [](const ColumnNight& night) {
    return Share{night.column->cells - night.column->distinct, night.column->cells};
  });
}

/// Whether most of the listed values, or their counts, are others than before.
bool is_renewed(const ColumnProfile& before, const ColumnProfile& after) {
  const auto is_as_before = [&](const Frequent& value) {
    const auto then = std::ranges::find(before.values, value.id, &Frequent::id);
    return then != before.values.end() && then->count == value.count;
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(after.values, is_as_before)) < after.values.size();
}

/// Where the table is only added to, the old rows hide that the new ones all have one value.
void judge_added_top_share(const ColumnJudge& judge) {
  if (judge.tonight().column_before == nullptr) return;
  const std::optional<Trace> trace = judge.shares([](const ColumnNight& night) -> std::optional<Share> {
    const ColumnProfile* before = night.column_before;
    if (!night.extends_sample_before() || before->values.empty() || night.column->cells <= before->cells)
      return std::nullopt;
    Share top{0, night.column->cells - before->cells};
    for (const Frequent& value : night.column->values) {
      const auto then = std::ranges::find(before->values, value.id, &Frequent::id);
      const double had = then != before->values.end() ? then->count
                         : before->lists_all_values() ? 0
                                                      : before->values.back().count;
      top.count = std::clamp(value.count - had, top.count, top.of);
    }
    return top;
  });
  // A night's own date is in all of its rows, and is listed on some nights only.
  if (!trace || trace->tonight.value < k_stuck_share || judge.column().times) return;
  judge.add("top_share", *trace, share_surprise(trace->past, trace->tonight, Side::rise, Trait::content),
            [&](Signal& signal, const std::string& value, const std::string& usual) {
              signal.finding.nature = Nature::defect;
              return fmt::format("{} has one value in {} of the rows that were added, usually {}", judge.name(), value,
                                 usual);
            });
}

/// As after a join with a table that was not refreshed.
void judge_stalling(const ColumnJudge& judge) {
  const std::span<const ColumnNight> past = judge.past();
  const auto is_same = [](const ColumnNight& a, const ColumnNight& b) {
    return a.column->content == b.column->content;
  };
  if (past.size() < k_nights_to_learn || judge.column().distinct < k_values_to_see_stalling ||
      !is_same(past.back(), judge.tonight()))
    return;
  StateRecord stillness;
  std::size_t renewals = 0;
  for (std::size_t i = 1; i < past.size(); ++i) {
    stillness.add(*past[i].when, is_same(past[i - 1], past[i]));
    renewals += is_renewed(*past[i - 1].column, *past[i].column) ? 1 : 0;
  }
  // A list of products changes by an entry or two, and some night by none.
  const std::size_t changes = stillness.size() - stillness.count();
  if (4 * renewals < 3 * changes || judge.context().habits.keeps_its_rows) return;
  const Precedent precedent = stillness.precedent(*judge.tonight().when);
  const std::size_t since_break = judge.since_own_break().size();
  const bool was_accepted =
      since_break > 0 && since_break < past.size() && is_same(past[past.size() - since_break - 1], judge.tonight());
  if (precedent == Precedent::usual || was_accepted) return;
  judge.fail(
      "unchanged", Reason::unexpected, 1,
      fmt::format("{} has just the values of {}, and {}", judge.name(),
                  judge.context().zone.brief(past.back().when->time),
                  precedent == Precedent::none ? "had changed on each night" : "has never stood still for so long"));
}

}  // namespace

void judge_values(const ColumnJudge& judge) {
  judge.judge_share(
      "top_share", Message{"is "} + value_words(judge.column(), judge.column().values[0]), Side::rise,
      [](const ColumnNight& night) {
        return Share{night.column->values.empty() ? 0 : night.column->values[0].count, night.column->cells};
      },
      {.subject = judge.column().values.data()});
  judge_variety(judge);
  if (judge.is_of_segment()) return;
  judge_stalling(judge);
  judge_added_top_share(judge);
  // Where each night brings its own dates, no value is ever usual.
  if (judge.column().times && judge.column().kind == Kind::time) return;
  judge_frequent(judge, {"new_value_share", "usual_value_share", values_of, value_words});
}

}  // namespace tidemark
