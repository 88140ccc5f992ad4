#include "measure/pattern/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/mistakes.hpp"

namespace tidemark {
namespace {

/// `words` are in the order of the enumeration.
template <class Enum>
Enum read_choice(const Setting& setting, const Names& words) {
  return static_cast<Enum>(std::ranges::find(words, setting.choice(words)) - words.begin());
}

void read_times(const Setting& setting, Step& step) {
  const std::vector<Setting> ends = setting.items();
  if (ends.empty() || ends.size() > 2 || (setting.node().is_list() && ends.size() == 1))
    setting.fail("'times' is a count or a range", "write it like 3, [2, 4] or [1, null]");
  const std::size_t least = ends[0].count();
  step.most = ends.back().node().is_null() ? k_unbounded : ends.back().count();
  if (step.most == 0)
    setting.fail("a step cannot occur 0 times", "to forbid an event, use not_next or not_followed_by");
  if (step.most < least) setting.fail("the minimum of 'times' is above its maximum");
  step.optional = step.optional || least == 0;
  step.least = std::max<std::size_t>(least, 1);
}

void read_contiguity(const Setting& setting, bool is_first, Step& step) {
  if (!setting.given() || (is_first && setting.text() == "begin")) return;
  if (is_first) setting.fail("the first step follows nothing", "leave its contiguity out");
  step.contiguity =
      read_choice<Contiguity>(setting, {"next", "followed_by", "followed_by_any", "not_next", "not_followed_by"});
}

Step parse_step(const Setting& setting, bool is_first) {
  if (!setting.node().is_map())
    setting.fail("a step must be a mapping", "write it like {name: paid, where: amount > 0}");
  setting.allow_only({"name", "where", "contiguity", "times", "inner", "optional", "greedy", "until"});
  const auto has = [&](const char* key) { return !setting[key].node().is_null(); };
  Step step{setting.where(), setting["name"].text()};
  if (setting["where"].given()) step.condition = setting["where"].text();
  read_contiguity(setting["contiguity"], is_first, step);
  step.optional = has("optional") && setting["optional"].flag();
  step.greedy = has("greedy") && setting["greedy"].flag();
  if (has("times")) read_times(setting["times"], step);
  if (has("inner")) step.inner = read_choice<Contiguity>(setting["inner"], {"consecutive", "relaxed", "combinations"});
  if (has("until")) step.until = setting["until"].text();

  if (step.forbids() && has("times")) setting["times"].fail("a step that forbids an event cannot repeat");
  if (step.forbids() && step.optional) setting["optional"].fail("a step that forbids an event cannot be optional");
  if (!has("times") && has("inner")) setting["inner"].fail("'inner' needs 'times'", "it is about a step's own events");
  if (!has("times") && step.greedy) setting["greedy"].fail("'greedy' needs 'times'", "add times: [1, null]");
  if (step.greedy && step.inner == Contiguity::followed_by_any)
    setting["greedy"].fail("a greedy step takes every event, so it has no combinations");
  if (has("until") && step.most != k_unbounded)
    setting["until"].fail("'until' needs a step without a maximum", "give it times: [1, null]");
  return step;
}

void check_neighbours(const Step& before, const Step& step, const Setting& setting) {
  if (step.forbids() && before.optional)
    setting.fail("a step that forbids an event cannot follow an optional one", "split the pattern in two");
  // As in Flink, a minimum of 0 is let through.
  if (before.greedy && !setting["optional"].node().is_null() && setting["optional"].flag())
    setting["optional"].fail("an optional step cannot follow a greedy one", "split the pattern in two");
}

void read_skip(const Setting& setting, Pattern& pattern) {
  if (!setting.node().is_map()) {
    if (setting.text() == "skip_to_first" || setting.text() == "skip_to_last")
      setting.fail(setting.text() + " needs a step", fmt::format("write it like {{{}: STEP}}", setting.text()));
    pattern.skip = read_choice<Skip>(setting, {"no_skip", "skip_to_next", "skip_past_last_event"});
    return;
  }
  setting.allow_only({"skip_to_first", "skip_to_last"});
  if (setting.node().map().size() != 1) setting.fail("'skip' takes one strategy");
  const std::string& strategy = setting.node().map()[0].first;
  pattern.skip = strategy == "skip_to_first" ? Skip::to_first : Skip::to_last;
  Names names;
  for (const Step& step : pattern.steps) names.push_back(step.name);
  pattern.skip_step = read_choice<std::size_t>(setting[strategy], names);
}

void read_steps(const Setting& setting, Pattern& pattern) {
  if (!setting.node().is_list() || setting.items().empty())
    setting.fail("a pattern needs a list of steps", "add 'steps:' and below it '- {name: paid, where: amount > 0}'");
  if (setting.items().size() > k_max_steps)
    setting.fail("the pattern has more than the limit of " + counted(k_max_steps, "step"));
  Mistakes mistakes;
  bool is_first = true;
  bool follows_sound = false;
  for (const Setting& item : setting.items()) {
    follows_sound = mistakes.attempt([&] {
      const Step step = parse_step(item, is_first);
      if (follows_sound) check_neighbours(pattern.steps.back(), step, item);
      if (std::ranges::count(pattern.steps, step.name, &Step::name) > 0)
        item["name"].fail("two steps are named " + excerpt(step.name), "rename one");
      pattern.steps.push_back(step);
    });
    is_first = false;
  }
  mistakes.raise();
}

}  // namespace

Pattern parse_pattern(const Setting& setting, const Names& more_keys) {
  if (!setting.node().is_map()) setting.fail("this is not a pattern", "a pattern is a mapping with a list of steps");
  Pattern pattern{setting.where()};
  Mistakes mistakes;
  const auto read = [&](const char* key, const auto& apply) {
    if (!setting[key].node().is_null()) mistakes.attempt([&] { apply(setting[key]); });
  };
  Names keys{"steps", "within", "skip", "key", "time_column", "where"};
  keys.insert(keys.end(), more_keys.begin(), more_keys.end());
  mistakes.attempt([&] { setting.allow_only(keys); });
  read("key", [&](const Setting& value) { pattern.key = value.texts(); });
  read("time_column", [&](const Setting& value) { pattern.time_column = value.text(); });
  read("where", [&](const Setting& value) { pattern.filter = value.text(); });
  read("within", [&](const Setting& value) {
    if (value.duration().months > 0) value.fail("months differ in length", "give 'within' in days");
    pattern.within = value.duration().nominal();
    if (*pattern.within <= Millis{0}) value.fail("'within' must be longer than 0");
  });
  if (mistakes.attempt([&] { read_steps(setting["steps"], pattern); })) {
    read("skip", [&](const Setting& value) { read_skip(value, pattern); });
    if (pattern.steps.back().contiguity == Contiguity::not_followed_by && setting["within"].node().is_null())
      mistakes.add({pattern.steps.back().where, "a last step of not_followed_by would wait for ever",
                    "add a window, such as within: 1h"});
  }
  mistakes.raise();
  return pattern;
}

}  // namespace tidemark
