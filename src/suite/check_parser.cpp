#include "suite/check_parser.hpp"

#include <fmt/core.h>

#include <set>

#include "core/mistakes.hpp"
#include "core/written_time.hpp"
#include "suite/pattern_parser.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_structures_compared = 28;

Names test_keys() {
  return {"metric",  "expect",    "anomaly", "judge",   "window", "schema", "drift",
          "max_age", "tolerance", "history", "pattern", "all_of", "any_of"};
}

Tolerance parse_tolerance(const Setting& setting) {
  setting.allow_only({"absolute", "relative"});
  const auto read = [&](const char* key) { return setting[key].given() ? setting[key].number_in(0, k_infinity) : 0; };
  return {read("absolute"), read("relative")};
}

HistoryRule parse_history(const Setting& setting, const Zone& zone) {
  setting.allow_only({"last", "exclude_failed", "tags", "from", "to", "min_points"});
  const auto time = [&](const char* key) {
    return parse_given_time(setting[key].text(), zone, clock_now(), setting[key].where());
  };
  HistoryRule rule{.given = true};
  if (setting["last"].given()) rule.last = setting["last"].count(1);
  if (setting["exclude_failed"].given()) rule.exclude_failed = setting["exclude_failed"].flag();
  if (setting["tags"].given()) rule.tags = setting["tags"].tags();
  if (setting["min_points"].given()) rule.min_points = setting["min_points"].count();
  // An age is kept as such, so that a re-run or a replay of an old night looks back from that night.
  for (const auto& [key, age] : {std::pair{"from", &rule.max_age}, std::pair{"to", &rule.min_age}}) {
    if (setting[key].given() && !parse_number(setting[key].text())) *age = parse_duration(setting[key].text());
  }
  if (setting["from"].given() && !rule.max_age) rule.range.from = time("from").from;
  if (setting["to"].given() && !rule.min_age) rule.range.to = time("to").to;
  if (rule.range.from > rule.range.to) setting.fail("the history's 'from' is after its 'to'");
  return rule;
}

class TestParser {
 public:
  TestParser(Suite& suite, bool measures) : suite_{suite}, measures_{measures} {}

  Test parse(const Setting& setting, bool in_join) {
    if (setting["all_of"].given() || setting["any_of"].given()) return parse_join(setting);
    Test test{setting.where()};
    Mistakes mistakes;
    bool sound = mistakes.attempt([&] {
      if (!setting["pattern"].given()) {
        test.metric = parse_metric(setting);
      } else if (in_join) {
        setting["pattern"].fail("a pattern cannot be part of a join", "make it a check of its own");
      } else {
        read_pattern_check(setting, suite_, measures_, test);
      }
    });
    const auto read = [&](const char* key, const auto& apply) {
      if (setting[key].given()) sound = mistakes.attempt([&] { apply(setting[key]); }) && sound;
    };
    read("expect", [&](const Setting& value) {
      // "All of these expectations" reads as "all must pass", which is the opposite of what a join does.
      if (in_join)
        value.fail("all_of and any_of join signs of trouble, while expect says what is right",
                   R"(write the trouble as a rule, such as judge: "all(#1) < 100")");
      test.expect = Expectation::parse(value, test.metric.unit() == Unit::age);
    });
    read("anomaly", [&](const Setting& value) { test.anomaly = parse_strategy(value, suite_.zone); });
    read("judge", [&](const Setting& value) { test.judge = JudgeRule::parse(value); });
    read("window", [&](const Setting& value) { test.window = WindowRule::parse(value, suite_.zone); });
    read("schema", [&](const Setting& value) { test.schema = SchemaRule::parse(value); });
    read("drift", [&](const Setting& value) {
      test.drift.emplace();
      if (value["threshold"].given()) test.drift->threshold = value["threshold"].number_in(0, 1);
    });
    read("max_age", [&](const Setting& value) { test.max_age = value.duration(); });
    read("tolerance", [&](const Setting& value) { test.tolerance = parse_tolerance(value); });
    read("history", [&](const Setting& value) { test.history = parse_history(value, suite_.zone); });
    if (sound) mistakes.attempt([&] { complete(test, setting, in_join); });
    mistakes.raise();
    return test;
  }

 private:
  /// `schema` and `drift` name their own metric.
  [[nodiscard]] Metric parse_metric(const Setting& setting) const {
    const Setting drift = setting["drift"];
    if (!drift.given() && !setting["schema"].given())
      return measures_ ? Metric::parse_analyzer(setting["metric"]) : Metric::parse(setting["metric"]);
    if (setting["metric"].given() || (drift.given() && setting["schema"].given())) {
      setting.fail("schema and drift each make a check of their own, without a metric",
                   "write '- schema: true' or '- drift: COLUMN'");
    }
    Node mapping = Node::Map{{"type", drift.given() ? "distribution" : "schema"}};
    if (drift.node().is_map()) {
      drift.allow_only({"column", "where", "threshold"});
      mapping.entry("where") = drift["where"].node();
    }
    if (drift.given()) mapping.entry("column") = (drift.node().is_map() ? drift["column"] : drift).text();
    return Metric::parse(setting.with(mapping));
  }

  Test parse_join(const Setting& setting) {
    const char* key = setting["all_of"].given() ? "all_of" : "any_of";
    for (const std::string& other : test_keys()) {
      if (other != key && other != "metric" && setting[other].given())
        setting[other].fail(fmt::format("'{}' cannot stand beside {}", other, key), "move it into one of the parts");
    }
    if (!setting[key].node().is_list() || setting[key].items().size() < 2)
      setting[key].fail(fmt::format("{} takes a list of two tests or more", key));
    Test test{.where = setting.where(), .join = setting["all_of"].given() ? Join::all_of : Join::any_of};
    Mistakes mistakes;
    Names metrics;
    for (const Setting& item : setting[key].items()) {
      mistakes.attempt([&] {
        item.allow_only(test_keys());
        Node part = item.node();
        const bool has_metric = item["metric"].given() || item["schema"].given() || item["drift"].given();
        if (!has_metric && setting["metric"].given()) part.entry("metric") = setting["metric"].node();
        test.parts.push_back(parse(item.with(part), true));
        metrics.push_back(test.parts.back().metric.text());
      });
    }
    mistakes.raise();
    test.metric = Metric::named(fmt::format("{}({})", key, join(metrics, ", ")));
    return test;
  }

  /// Fills in what the metric implies, and looks at how the keys fit together.
  void complete(Test& test, const Setting& setting, bool in_join) {
    const bool judges_numbers = test.expect || test.anomaly || test.judge || test.window;
    if (judges_numbers && test.metric.gives(Result::structure))
      setting.fail(test.metric.text() + " is a table of values, and this test needs one number",
                   "use a drift check, or only record it");
    if (!judges_numbers && test.metric.gives(Result::share_of_valid_rows)) test.expect = Expectation{"== 1", 1, 1};
    if (!judges_numbers && test.pattern) test.expect = Expectation{"== 0", 0, 0};
    if (in_join && !judges_numbers && !test.expect && !test.schema && !test.drift && !test.max_age)
      setting.fail("each part of a join needs a test");
    if (setting["tolerance"].given() && !test.anomaly && !test.expect)
      setting["tolerance"].fail("'tolerance' goes with anomaly or expect");
    if ((test.drift || test.schema) && test.history.last == 0) test.history.last = k_structures_compared;

    const auto warn = [&](const char* key, const std::string& problem, const std::string& hint = {}) {
      suite_.warnings.emplace_back(setting[key].where(), problem, hint);
    };
    if (test.judge && !test.judge->never_fires().empty())
      warn("judge", test.judge->text + " can never fire: " + test.judge->never_fires());
    if (test.window && !test.window->never_fires().empty())
      warn("window", "this window can never fire: " + test.window->never_fires());
    if (test.window && suite_.every && measures_ && test.window->step < suite_.every->nominal() &&
        suite_.every->months == 0) {
      warn("window",
           "this window counts steps of " + format_duration(test.window->step) +
               ", which is less than the time between runs",
           "set its step to the suite's every");
    }
    if (test.history.given && !test.anomaly && !test.judge && !test.schema && !test.drift)
      warn("history", "'history' has no effect on this check's tests");
    if (test.max_age && measures_ && test.metric.unit() != Unit::age)
      warn("max_age", "a measured value is always new, so max_age says nothing of the data's age",
           "put it on metric: freshness(COLUMN)");
    if (test.metric.is("completeness") && lower(test.metric.columns()[0]) == lower(suite_.time_column)) {
      warn("metric", "this check can never fire: rows without a time belong to no period",
           "check it in a suite without time_column");
    }
    const std::size_t needed =
        std::max(test.history.min_points.value_or(test.anomaly ? test.anomaly->detector->min_points() : 0),
                 test.judge ? test.judge->points_needed() - 1 : 0);
    if (test.history.last > 0 && test.history.last < needed) {
      warn("history",
           fmt::format("this check can never fire: it waits for {} but looks at the last {}", counted(needed, "point"),
                       test.history.last),
           "raise last, or lower min_points");
    }
    if (test.anomaly && test.anomaly->type == "simple_threshold" &&
        test.anomaly->detector->judge({}, {}).lower == -k_infinity &&
        test.anomaly->detector->judge({}, {}).upper == k_infinity) {
      warn("anomaly", "this check can never fire: simple_threshold has no bound");
    }
  }

  Suite& suite_;
  bool measures_;
};

/// Says what the test is, so that it stays the same when checks are added or moved.
std::string default_name(const Test& test) {
  Names words;
  if (test.join != Join::none) {
    for (const Test& part : test.parts) words.push_back(default_name(part));
    return join(words, test.join == Join::all_of ? " and " : " or ");
  }
  words.push_back(test.drift ? "drift" + test.metric.text().substr(test.metric.text().find('(')) : test.metric.text());
  const char* usual = test.pattern ? "== 0" : test.metric.gives(Result::share_of_valid_rows) ? "== 1" : "";
  const bool implied = test.expect && test.expect->text == usual;
  if (test.expect && !implied)
    words.push_back(is_digit(test.expect->text[0]) ? "== " + test.expect->text : test.expect->text);
  if (test.anomaly) words.push_back(test.anomaly->type);
  if (test.judge) words.push_back(test.judge->text);
  if (test.window) {
    words.push_back(fmt::format("{} {} in {} of {}", operator_text(test.window->threshold.op),
                                exact_number(test.window->threshold.value), test.window->count, test.window->period));
  }
  if (test.max_age) words.emplace_back("max_age");
  return join(words, " ");
}

Names parse_by(const Setting& setting, const Suite& suite, bool measures) {
  Names columns = setting.texts();
  if (!measures && !columns.empty())
    setting.fail("'by' needs a source", "without one, each stored series is judged alone anyway");
  std::set<std::string> seen;
  for (const auto& [tag, value] : suite.tags) seen.insert(lower(tag));
  for (const std::string& column : columns) {
    if (!seen.insert(lower(column)).second)
      setting.fail(fmt::format("the 'by' column {} is named like a tag or another 'by' column", excerpt(column)),
                   "rename the tag, since each segment becomes one");
  }
  return columns;
}

}  // namespace

std::vector<const Test*> Test::leaves() const {
  if (join == Join::none) return {this};
  std::vector<const Test*> found;
  for (const Test& part : parts) {
    for (const Test* leaf : part.leaves()) found.push_back(leaf);
  }
  return found;
}

std::size_t parse_examples(const Setting& setting, std::size_t fallback) {
  if (!setting.given()) return fallback;
  if (parse_number(setting.text())) return setting.count(0, 100);
  return setting.flag() ? k_default_examples : 0;
}

Check parse_check(const Setting& setting, Suite& suite, bool measures, std::size_t default_examples) {
  if (!setting.node().is_map()) setting.fail("a check must be a mapping", "write it like '- metric: size'");
  Names keys = test_keys();
  keys.insert(keys.end(), {"name", "by", "level", "examples"});
  Check check;
  Mistakes mistakes;
  mistakes.attempt([&] { setting.allow_only(keys); });
  mistakes.attempt([&] { check.test = TestParser{suite, measures}.parse(setting, false); });
  mistakes.attempt([&] { check.by = parse_by(setting["by"], suite, measures || setting["pattern"].given()); });
  mistakes.attempt([&] { check.examples = parse_examples(setting["examples"], default_examples); });
  mistakes.attempt([&] {
    if (setting["level"].given() && setting["level"].choice({"error", "warning"}) == "warning")
      check.level = Status::warn;
  });
  mistakes.attempt([&] { check.name = setting["name"].given() ? setting["name"].text() : ""; });
  mistakes.raise();
  if (check.name.empty()) check.name = default_name(check.test) + by_suffix(check.by);
  return check;
}

}  // namespace tidemark
