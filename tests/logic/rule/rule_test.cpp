#include <algorithm>

#include "logic/rule/expectation.hpp"
#include "logic/rule/window.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

JudgeRule rule_of(const Node& written) { return JudgeRule::parse({written, "", "judge"}); }

std::vector<Point> points_of(const Node& one) {
  std::vector<Point> points;
  for (const Node& pair : one["points"].list())
    points.push_back({from_millis(pair.list()[0].number() * 1000), pair.list()[1].number()});
  return points;
}

TEST_CASE("judge rules hold where Open-Falcon's do", "[rule]") {
  for (const Node& one : recorded_cases("falcon/functions.jsonl")) {
    CAPTURE(one["id"]);
    const auto checks = rule_of(Node::Map{{"rule", one["rule"]}, {"kind", one["kind"]}}).evaluate(points_of(one));
    Node::List verdicts(one["points"].list().size() - checks.size());
    for (const RuleCheck& check : checks) verdicts.emplace_back(check.holds);
    CHECK(verdicts == one["verdicts"].list());
  }
}

TEST_CASE("judge rules raise Open-Falcon's events", "[rule]") {
  for (const Node& one : recorded_cases("falcon/events.jsonl")) {
    CAPTURE(one["id"]);
    const Node spec = Node::Map{{"rule", one["rule"]},
                                {"kind", one["kind"]},
                                {"max_step", one["max_step"]},
                                {"min_interval", stored_json(one["min_interval"]) + "s"}};
    Node::List events;
    for (const Event& event : judge_events(strict_json(spec), points_of(one)))
      events.emplace_back(Node::List{to_millis(event.time) / 1000, event.problem ? "PROBLEM" : "OK", event.step});
    CHECK(events == one["events"].list());
  }
}

TEST_CASE("windows alarm when SkyWalking's do", "[rule]") {
  const std::string file = GENERATE("windows.jsonl", "windows-8.jsonl");
  const auto minute = [](const Node& number) { return from_millis(number.number() * 60'000); };
  for (const Node& one : recorded_cases("skywalking/" + file)) {
    if (one["error"].is_text() || one["value_type"] == "multi") continue;
    CAPTURE(one["id"]);
    Node spec = one["rule"];
    spec.entry("silence_period") = std::max(0.0, spec["silence_period"].number());
    spec.entry("confirm") = file == "windows.jsonl" ? spec["count"] : Node{1};
    const WindowRule rule = WindowRule::parse({spec, "", "window"}, {});
    std::map<std::string, std::vector<Point>> series;
    for (const Node& point : one["points"].list())
      series[point.list()[1].text()].push_back({minute(point.list()[0]), point.list()[2].number()});
    Node::List alarms;
    for (const auto& [entity, points] : series) {
      for (const Event& event : events_of(rule.evaluate(points, minute(one["checks"].list()[1])))) {
        if (event.problem && rule.admits({{"entity", entity}}))
          alarms.emplace_back(Node::List{to_millis(event.time) / 60'000, entity});
      }
    }
    CHECK(std::ranges::is_permutation(alarms, one["alarms"].list()));
  }
}

TEST_CASE("sliding windows of any length agree with a plain loop", "[rule]") {
  check_property([] {
    const std::string function = any::one_of({"max", "min", "sum", "diff"});
    const std::size_t length = any::size(1, 30);
    const JudgeRule rule = rule_of(function + "(#" + std::to_string(length) + ")" +
                                   any::one_of({"<", ">=", "==", "!="}) + std::to_string(any::integer(-9, 9)));
    std::vector<double> values(any::size(0, 80));
    for (double& value : values) value = static_cast<double>(any::integer(-9, 9));
    std::size_t end = rule.points_needed();
    const auto checks = rule.evaluate(daily(values));
    return checks.size() == values.size() + 1 - std::min(end, values.size() + 1) &&
           std::ranges::all_of(checks, [&](const RuleCheck& check) {
             const std::span window = std::span{values}.first(end++).last(rule.points_needed());
             if (function == "diff")
               return check.holds == std::ranges::any_of(window.first(length), [&](double old) {
                        return rule.threshold.passed_by(window.back() - old);
                      });
             double sum = 0;
             for (const double value : window) sum += value;
             return check.holds == rule.threshold.passed_by(function == "sum"   ? sum
                                                            : function == "max" ? std::ranges::max(window)
                                                                                : std::ranges::min(window));
           });
  });
}

TEST_CASE("a long sum stays on its threshold after a huge value has passed through", "[rule]") {
  std::vector<double> values(3000, 0.1);
  values[5] = 1e17;
  for (const std::string text : {"sum(#1000) > 100", "sum(#1000) < 100", "avg(#1000) > 0.1"}) {
    const auto checks = rule_of(text).evaluate(daily(values));
    CHECK(std::none_of(checks.begin() + 6, checks.end(), [](const RuleCheck& check) { return check.holds; }));
  }
}

TEST_CASE("any text is a rule, or a mistake with a caret inside it", "[rule]") {
  check_property([] {
    const auto gap = [] { return any::one_of({"", " ", "  "}); };
    const std::size_t k = any::size(1, 99);
    const std::size_t n = any::size(1, 9999);
    std::string text = gap() + "lookup" + gap() + "(" + gap() + "#" + std::to_string(k) + gap() + "," + gap() +
                       std::to_string(n) + ")" + gap() + "<=" + gap() + "-2.5" + gap();
    const JudgeRule rule = rule_of(text);
    if (rule.k != k || rule.length != n || rule.threshold.op != Operator::at_most || rule.threshold.value != -2.5)
      return false;
    text.replace(any::size(0, text.size()), any::size(0, 3), any::text({"(", ")", "#", ",", "0", "e", "=", "-", "x"}));
    try {
      return rule_of(text).length > 0;
    } catch (const UsageError& mistake) {
      const Names lines = split(mistake.hint, '\n');
      return lines.at(0) == text && lines.at(1).ends_with('^') && lines[1].size() <= text.size() + 1;
    }
  });
}

TEST_CASE("an expectation forgives binary rounding and no more", "[rule]") {
  const auto [text, value, met] = GENERATE(table<std::string, double, bool>({
      {"<= 0.3", 0.1 + 0.2, true},
      {"> 0.3", 0.1 + 0.2, false},
      {"<= 0.3", 0.30000000001, false},
      {"between 1 and 5", 5, true},
      {"!= 0", 0, false},
      {">= 98%", 0.98, true},
      {"2000000000000", 2000000000001, false},
  }));
  const Node node{text};
  CHECK(Expectation::parse({node, "", "expect"}).met_by(value) == met);
}

}  // namespace
}  // namespace tidemark
