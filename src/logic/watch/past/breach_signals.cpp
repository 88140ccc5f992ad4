// The signals about rules that only all of a table, or two tables, can keep.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "logic/watch/past/past_signals.hpp"
#include "logic/watch/past/steps.hpp"

namespace tidemark {
namespace {

/// A rule that so many rows have always kept is judged by at once.
constexpr double k_rows_of_a_rule = 30;
/// A step may be so many times the largest that is usual.
constexpr double k_breach_leeway = 4;

struct BreachNight {
  const DatedNight* dated;
  const Breach* breach;
};

std::vector<BreachNight> past_of(const Breach& tonight, const Lessons& lessons, const Topic& topic) {
  std::vector<BreachNight> past;
  for (const DatedNight* dated : starting_points(lessons, topic)) {
    for (const Breach& then : dated->night->profile.breaches) {
      if (then.is_of_same_rule(tonight)) past.push_back({dated, &then});
    }
  }
  return past;
}

std::string breach_words(const Breach& now, double before, double rise) {
  const bool counts_parents = now.form == BreachForm::childless || now.form == BreachForm::parent_total;
  const std::string rows = counted(static_cast<std::size_t>(rise), before > 0 ? "more row" : "row");
  return fmt::format("{}; tonight not {} {}{}{}", now.words(), counts_parents ? "for" : "in", rows,
                     counts_parents ? " of " + now.parent : "",
                     before > 0 ? ", beside " + short_number(before, 9) + " from before" : "");
}

void judge_breach(const WatchContext& context, const Breach& now) {
  const Topic topic{.column = lower(now.columns[0])};
  const std::vector<BreachNight> past = past_of(now, context.lessons, topic);
  if (past.empty()) return;
  const bool is_exact = std::ranges::all_of(past, [](const BreachNight& one) { return one.breach->broken == 0; });
  const bool has_learnt = past.size() > k_nights_to_learn;
  // Where some parents wait for their rows, how many do goes with the calendar.
  if (now.form == BreachForm::childless && !is_exact) return;
  if (!has_learnt && !(is_exact && past.back().breach->of >= k_rows_of_a_rule)) return;

  StepHabit habit{context.lessons, topic};
  for (std::size_t i = 1; i < past.size(); ++i)
    habit.add(*past[i - 1].dated, *past[i].dated, std::abs(past[i].breach->broken - past[i - 1].breach->broken));
  const double before = past.back().breach->broken;
  // One row alone proves nothing.
  const double allowed = k_breach_leeway * habit.most() * periods_between(*past.back().dated, context.night) + 1;
  context.sheet.count_test();
  if (now.broken - before <= allowed) return;
  const Finding finding{.reason = Reason::above,
                        .value = now.broken,
                        .lower = 0,
                        .upper = before + std::round(habit.most()),
                        .history_points = past.size(),
                        .broken_rows = static_cast<std::size_t>(now.broken - before),
                        .columns = now.columns,
                        // The first nights may not have shown that some rows are only early.
                        .nature = has_learnt ? Nature::defect : Nature::shift};
  context.sheet.add_decided({SignalKind::named(signal_of(now.form)).value(), topic, finding, Family::past},
                            Status::fail, breach_words(now, before, now.broken - before));
}

}  // namespace

void judge_breaches(const WatchContext& context) {
  for (const Breach& breach : context.profile.breaches) judge_breach(context, breach);
}

}  // namespace tidemark
