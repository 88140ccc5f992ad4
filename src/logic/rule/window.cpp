#include "logic/rule/window.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/model/bounds.hpp"
#include "logic/rule/name_filter.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_max_steps = 10'000'000;

constexpr std::size_t k_most_empty_steps = 1'000'000;

struct Slot {
  std::int64_t step;
  double value;
};

}  // namespace

WindowRule WindowRule::parse(const Setting& setting, const Zone& zone) {
  setting.allow_only({"op", "threshold", "period", "count", "confirm", "silence_period", "step", "message",
                      "include_names", "exclude_names", "include_pattern", "exclude_pattern"});
  const std::string op_text = setting["op"].text();
  std::string_view rest = trim(op_text);
  const auto op = take_operator(rest);
  if (!op || !rest.empty())
    setting["op"].fail("unknown operator " + excerpt(op_text), R"(use one of < <= > >= == != in quotes, like op: ">")");
  const auto steps = [&](const char* key, std::size_t least, std::int64_t fallback) {
    return setting[key].given() ? static_cast<std::int64_t>(setting[key].count(least, k_max_steps)) : fallback;
  };
  WindowRule rule{.threshold = {*op, setting["threshold"].number()},
                  .period = steps("period", 1, 1),
                  .count = steps("count", 1, 1),
                  .confirm = steps("confirm", 1, 1),
                  .admits_name = parse_name_filter(setting),
                  .zone = zone};
  rule.silence_period = steps("silence_period", 0, rule.period);
  if (const Setting step = setting["step"]; step.given()) {
    rule.step = step.duration().nominal();
    if (rule.step <= Millis{0} || step.duration().months > 0)
      step.fail("a step must be longer than 0, and cannot be in months");
  }
  if (static_cast<double>(rule.step.count()) * static_cast<double>(rule.period) > 1e14)
    setting.fail("the window is longer than 3,000 years");
  if (setting["message"].given()) rule.message = setting["message"].text();
  return rule;
}

bool WindowRule::admits(const Tags& tags) const { return admits_name(entity_of(tags)); }

// Steps of a day and more follow the wall clock, so that a change of the clock neither joins nor skips days.
std::int64_t WindowRule::step_of(Timestamp time) const {
  const std::int64_t millis = step >= k_day ? zone.wall(time).time_since_epoch().count() : to_millis(time);
  return millis / step.count() - (millis % step.count() < 0 ? 1 : 0);
}

Timestamp WindowRule::start_of(std::int64_t index) const {
  return step >= k_day ? zone.instant(WallTime{step * index}) : Timestamp{step * index};
}

std::vector<RuleCheck> WindowRule::evaluate(std::span<const Point> series, WindowState& state,
                                            std::int64_t last) const {
  std::vector<Slot> slots;
  for (const Point& point : series) {
    const std::int64_t index = step_of(point.time);
    if (!slots.empty() && slots.back().step == index) slots.pop_back();
    slots.push_back({index, point.value});
  }
  std::vector<RuleCheck> checks;
  checks.reserve(slots.size());
  auto entering = slots.begin();
  auto leaving = slots.begin();
  std::int64_t passing = 0;
  while (state.next <= last) {
    const std::int64_t now = state.next++;
    for (; entering != slots.end() && entering->step <= now; ++entering)
      passing += threshold.passed_by(entering->value) ? 1 : 0;
    for (; leaving != entering && leaving->step <= now - period; ++leaving)
      passing -= threshold.passed_by(leaving->value) ? 1 : 0;
    const bool matches = passing >= count;
    state.counter = std::max<std::int64_t>(0, state.counter + (matches ? 1 : -1));
    const bool holds = matches && state.counter >= confirm;
    const bool alarms = holds && state.countdown < 1;
    state.countdown = alarms ? silence_period : std::max<std::int64_t>(0, state.countdown - 1);
    const bool has_value = entering != slots.begin() && std::prev(entering)->step == now;
    checks.push_back({start_of(now),
                      has_value ? std::prev(entering)->value : k_no_value,
                      static_cast<double>(passing),
                      holds,
                      {.min_interval = Millis{0}, .silenced = !alarms}});
    if (checks.size() > 2 * slots.size() + k_most_empty_steps)
      throw Error{{},
                  "the window holds through more than the limit of 1,000,000 steps without a point",
                  "make its step about as long as the time between points"};
    if (matches) continue;
    // Nothing can match until a value arrives, so a gap of years takes no longer than one of minutes.
    const std::int64_t idle =
        std::max<std::int64_t>(0, std::min(entering == slots.end() ? last : entering->step, last) - state.next);
    state = {state.next + idle, std::max<std::int64_t>(0, state.counter - idle),
             std::max<std::int64_t>(0, state.countdown - idle)};
  }
  return checks;
}

std::vector<RuleCheck> WindowRule::evaluate(std::span<const Point> series, Timestamp until) const {
  series = series.first(
      static_cast<std::size_t>(std::ranges::upper_bound(series, until, {}, &Point::time) - series.begin()));
  if (series.empty()) return {};
  WindowState state{step_of(series[0].time)};
  return evaluate(series, state, step_of(until));
}

std::string WindowRule::describe(const RuleCheck& check, const Tags& tags) const {
  if (check.holds && !message.empty()) {
    // The name goes in last, so that braces in it stay as they are.
    return replace_all(
        replace_all(message, "{value}", std::isnan(check.value) ? "no value" : exact_number(check.value)), "{name}",
        entity_of(tags));
  }
  return fmt::format("{} of the last {} steps of {} were {} {}; the limit is {}", short_number(check.left), period,
                     format_duration(step), operator_text(threshold.op), short_number(threshold.value, 15), count - 1);
}

std::string WindowRule::never_fires() const {
  return count > period ? fmt::format("it asks for {} of only {} steps", count, period) : "";
}

}  // namespace tidemark
