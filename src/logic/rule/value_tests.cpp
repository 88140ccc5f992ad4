// The tests that hold one number against bounds.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "logic/rule/tests.hpp"
#include "logic/strategy/settling.hpp"

namespace tidemark {
namespace {

Millis as_age(double seconds) { return Millis{std::llround(seconds * 1000)}; }

/// Whether the judgement is of a shift that has had its nights.
bool has_lasted(const Judgement& verdict, const Evidence& evidence) {
  if (!verdict.began || evidence.history.size() < settling::k_nights) return false;
  // Where points are hours apart, it takes as many days. A change of the clocks makes one shorter.
  const Millis nights = static_cast<int>(settling::k_nights) * k_day - std::chrono::hours{1};
  return evidence.history.last(settling::k_nights)[0].time >= *verdict.began &&
         evidence.point.time - *verdict.began >= nights;
}

/// Widens the bounds to at least the tolerance around what was expected.
void forgive(Judgement& verdict, const Tolerance& tolerance, double value) {
  const auto centre = [&](double side) {
    return std::isnan(verdict.expected) ? side : std::clamp(verdict.expected, verdict.lower, verdict.upper);
  };
  const double lower = centre(verdict.lower) - tolerance.around(centre(verdict.lower));
  const double upper = centre(verdict.upper) + tolerance.around(centre(verdict.upper));
  const bool is_about_size = verdict.note.empty() || verdict.level;
  if (is_about_size && Expectation{"", lower, upper}.met_by(verdict.level.value_or(value))) {
    if (verdict.level && verdict.outcome == Outcome::anomalous) verdict.note += ", which is within the tolerance";
    verdict.outcome = Outcome::normal;
    verdict.is_warning = false;
  }
  verdict.lower = std::min(verdict.lower, lower);
  verdict.upper = std::max(verdict.upper, upper);
}

}  // namespace

ExpectTest ExpectTest::parse(const Setting& setting, const TestSite& site) {
  Expectation expectation = Expectation::parse(setting, site.metric.unit() == Unit::age);
  const bool is_implied = expectation.text == site.implied_expectation;
  // Beside a strategy, the tolerance is the strategy's, and the expectation stays a hard limit.
  return {std::move(expectation), site.has_anomaly ? Tolerance{} : site.tolerance, is_implied, site.unit};
}

std::string ExpectTest::title() const {
  if (is_implied) return {};
  return is_digit(expectation.text[0]) ? "== " + expectation.text : expectation.text;
}

Finding ExpectTest::hold(const Evidence& evidence) const {
  const double value = evidence.point.value;
  Finding finding;
  bool is_met = expectation.met_by(value);
  if (!expectation.negated) {
    finding.lower = expectation.lower;
    finding.upper = expectation.upper;
    const double nearest = std::clamp(value, expectation.lower, expectation.upper);
    const double forgiven = tolerance.around(nearest);
    is_met = is_met || (forgiven > 0 && std::abs(value - nearest) <= forgiven);
  }
  if (!is_met) fail_by_bounds(finding, value);
  const std::string shown = evidence.metric.unit() == Unit::age
                                ? format_duration(as_age(value))
                                : compare_in_words(value, expectation.lower, expectation.upper).value;
  const std::string& wanted = expectation.text;
  finding.message =
      fmt::format("{}{}, expected {}", shown, unit, wanted.starts_with("== ") ? wanted.substr(3) : wanted);
  if (!is_met && std::abs(value) >= k_exact_limit && (value == expectation.lower || value == expectation.upper))
    finding.message.add_clause(
        "with so many digits the two cannot be told apart, but in_range holds each row to its bound exactly");
  return finding;
}

AnomalyTest AnomalyTest::parse(const Setting& setting, const TestSite& site) {
  return {parse_strategy(setting, site.zone, site.holidays), site.tolerance};
}

std::size_t AnomalyTest::points_needed(std::optional<std::size_t> min_points) const {
  return min_points.value_or(strategy.detector->min_points());
}

std::string AnomalyTest::never_fires() const {
  if (strategy.type != "simple_threshold") return {};
  const Judgement bounds = strategy.detector->judge({}, {});
  const bool is_open = bounds.lower == -k_infinity && bounds.upper == k_infinity;
  return is_open ? "this check can never fire: simple_threshold has no bound" : "";
}

Finding AnomalyTest::hold(const Evidence& evidence) const {
  const Detector& detector = *strategy.detector;
  const double value = evidence.point.value;
  const std::size_t have = evidence.history.size();
  const std::size_t needed = points_needed(evidence.min_points);
  Judgement verdict;
  if (have >= needed) {
    verdict = evidence.replay != nullptr ? evidence.replay->judge(evidence.history, evidence.point)
                                         : detector.judge(evidence.history, evidence.point);
  }
  if (verdict.outcome == Outcome::too_little_history) {
    Finding finding = still_learning(have, have < needed ? needed : std::max(have + 1, detector.min_points()));
    finding.message = Message{short_number(value) + ", "} + finding.message;
    return finding;
  }
  if (tolerance.absolute > 0 || tolerance.relative > 0) forgive(verdict, tolerance, value);
  Finding finding{.lower = verdict.lower,
                  .upper = verdict.upper,
                  .expected = verdict.expected,
                  .history_points = have,
                  .message = describe(verdict, value)};
  if (verdict.is_warning && evidence.may_settle && has_lasted(verdict, evidence)) {
    finding = {.history_points = have, .message = finding.message + "; that is the new normal", .has_settled = true};
  } else if (verdict.outcome == Outcome::anomalous || verdict.is_warning) {
    fail_by_bounds(finding, verdict.level.value_or(value));
    if (verdict.is_warning) finding.status = Status::warn;
    finding.began = verdict.began;
    finding.by_history = detector.min_points() > 0;
  }
  return finding;
}

MaxAgeTest MaxAgeTest::parse(const Setting& setting, const TestSite& /*site*/) { return {setting.duration()}; }

Finding MaxAgeTest::hold(const Evidence& evidence) const {
  if (evidence.metric.unit() != Unit::age) return {};
  const Millis age = as_age(evidence.point.value);
  Finding finding{
      .upper = static_cast<double>(limit.nominal().count()) / 1000,
      .message = fmt::format("the newest row is {} {}, and max_age is {}", format_duration(std::chrono::abs(age)),
                             age < Millis{0} ? "ahead of the clock" : "old", format_duration(limit.nominal()))};
  if (age > limit.nominal()) fail_by_bounds(finding, evidence.point.value);
  return finding;
}

}  // namespace tidemark
