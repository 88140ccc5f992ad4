// The tests that describe trouble over several points.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "logic/rule/tests.hpp"

namespace tidemark {
namespace {

Finding finding_of_rule(const RuleCheck& check, std::string message) {
  return {.time = check.time,
          .status = check.holds ? Status::fail : Status::pass,
          .reason = check.holds ? Reason::rule_holds : Reason::within,
          .message = std::move(message),
          .restraint = check.restraint};
}

}  // namespace

JudgeTest JudgeTest::parse(const Setting& setting, const TestSite& /*site*/) { return {JudgeRule::parse(setting)}; }

std::size_t JudgeTest::points_needed(std::optional<std::size_t> min_points) const {
  return std::max(rule.points_needed() - 1, min_points.value_or(0));
}

std::string JudgeTest::never_fires() const {
  const std::string why = rule.never_fires();
  return why.empty() ? why : rule.text + " can never fire: " + why;
}

Finding JudgeTest::hold(const Evidence& evidence) const {
  const std::size_t awaited = points_needed(evidence.min_points);
  if (evidence.history.size() < awaited) return still_learning(evidence.history.size(), awaited);
  const Points earlier = evidence.history.last(points_needed({}));
  std::vector<Point> points{earlier.begin(), earlier.end()};
  points.push_back(evidence.point);
  return finding_of(rule.evaluate(points).at(0));
}

Finding JudgeTest::finding_of(const RuleCheck& check) const {
  Finding finding = finding_of_rule(check, rule.describe(check));
  finding.history_points = points_needed({});
  return finding;
}

WindowTest WindowTest::parse(const Setting& setting, const TestSite& site) {
  return {WindowRule::parse(setting, site.zone)};
}

std::string WindowTest::title() const {
  return fmt::format("{} {} in {} of {}", operator_text(rule.threshold.op), exact_number(rule.threshold.value),
                     rule.count, rule.period);
}

std::string WindowTest::never_fires() const {
  const std::string why = rule.never_fires();
  return why.empty() ? why : "this window can never fire: " + why;
}

Finding WindowTest::finding_of(const RuleCheck& check, const Tags& tags) const {
  Finding finding = finding_of_rule(check, rule.describe(check, tags));
  finding.value = check.value;
  return finding;
}

}  // namespace tidemark
