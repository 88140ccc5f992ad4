#include "tidemark/strategy.hpp"

#include "logic/strategy/registry.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

TEST_CASE("strategies flag what Deequ's flag", "[strategy]") {
  std::size_t compared = 0;
  for (const Node& one : recorded_cases("deequ/strategies.jsonl")) {
    const auto begin = static_cast<std::size_t>(one["interval"].list()[0].number());
    const auto end = static_cast<std::size_t>(one["interval"].list()[1].number());
    if (begin >= end || one["margin"].number_or(1) < 0.05) continue;
    CAPTURE(one["id"]);
    std::vector<double> values;
    for (const Node& value : one["values"].list()) values.push_back(value.number());
    Node::List flagged;
    try {
      std::size_t index = begin;
      for (const Verdict& verdict : Strategy{strict_json(one["strategy"])}.detect(daily(values), begin, end)) {
        if (verdict.outcome == Outcome::anomalous) flagged.emplace_back(index);
        ++index;
      }
    } catch (const UsageError&) {
      CHECK(one["error"].is_text());
    }
    CHECK(flagged == one["anomalies"].list());
    ++compared;
  }
  CHECK(compared > 200);
}

TEST_CASE("a value is anomalous just where it is outside the range that is shown", "[strategy]") {
  check_property([] {
    const Strategy strategy{any::one_of({"batch_normal", "online_normal(lower_deviation_factor=1.5)",
                                         "absolute_change(max_rate_decrease=-20.5, order=2)",
                                         "relative_rate_of_change(max_rate_decrease=0.513, max_rate_increase=1.917)",
                                         "holt_winters(period=3)", "auto"})};
    std::vector<double> values(any::size(12, 40));
    const auto centre = static_cast<double>(any::integer(-1, 2) * 100);
    for (double& value : values) value = centre + static_cast<double>(any::integer(-3000, 3000)) / 101;
    const double value = centre + static_cast<double>(any::integer(-15'000, 15'000)) / 103;
    const Verdict verdict = strategy.judge(daily(values), {day(static_cast<int>(values.size())), value});
    return verdict.outcome == outcome_of(value, verdict.lower, verdict.upper);
  });
}

TEST_CASE("the open side stays open where Deequ flags it", "[strategy]") {
  CHECK(Strategy{"batch_normal(lower_deviation_factor=null)"}.judge(daily({0.1, 0.1, 0.1}), {day(3), 0}).outcome ==
        Outcome::normal);
  CHECK(Strategy{"batch_normal"}.judge(daily({0.1, 0.1, 0.1}), {day(3), 0.1}).outcome == Outcome::normal);
  CHECK(Strategy{"relative_rate_of_change(max_rate_decrease=0.5)"}.judge(daily({0}), {day(1), 5}).outcome ==
        Outcome::normal);
}

TEST_CASE("finding only the anomalies finds those that judging every point does", "[strategy]") {
  check_property([] {
    std::vector<double> values(any::size(0, 120), static_cast<double>(any::integer(0, 1)));
    for (std::size_t i = any::size(0, 4); i > 0 && !values.empty(); --i)
      values[any::size(0, values.size() - 1)] = static_cast<double>(any::integer(-5, 5));
    const Node spec{
        any::one_of({"simple_threshold(upper_bound=2)", "batch_normal(include_interval=true)",
                     "absolute_change(max_rate_decrease=-1)", "relative_rate_of_change(max_rate_increase=2, order=2)",
                     "relative_rate_of_change(max_rate_decrease=0.5)"})};
    const DetectorPtr detector = parse_strategy({spec, "", "strategy"}, {}).detector;
    const std::size_t begin = any::size(0, values.size());
    const Anomalies quick = detector->find(daily(values), begin, values.size(), SeriesKind::gauge);
    const Anomalies plain = detector->Detector::find(daily(values), begin, values.size(), SeriesKind::gauge);
    return quick.judged == plain.judged &&
           std::ranges::equal(quick.found, plain.found,
                              [](const auto& a, const auto& b) { return a.first == b.first; });
  });
}

TEST_CASE("batch_normal's bounds on a long history are those of the plain formula", "[strategy]") {
  std::vector<double> values(5001);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1e9 + static_cast<double>(i);
  const Verdict verdict = Strategy{"batch_normal"}.judge(daily(values), {day(6000), 0});
  CHECK(verdict.expected == 1e9 + 2500);
  CHECK(near(verdict.upper - verdict.expected, 3 * std::sqrt(5001.0 * 5002 / 12), 1e-6));
}

}  // namespace
}  // namespace tidemark
