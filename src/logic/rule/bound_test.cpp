#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "logic/rule/tests.hpp"

namespace tidemark {
namespace {

bool is_on(double value, double bound) { return Expectation{"", bound, bound}.met_by(value); }

}  // namespace

std::size_t BoundTest::reach() const {
  std::size_t most = 0;
  for (const Formula& bound : bounds) most = std::max(most, bound.reach());
  return most;
}

std::size_t BoundTest::points_needed(std::optional<std::size_t> min_points) const {
  std::size_t most = min_points.value_or(0);
  for (const Formula& bound : bounds) most = std::max(most, bound.points_needed());
  return most;
}

Finding BoundTest::hold(const Evidence& evidence) const {
  const double value = evidence.point.value;
  if (const std::size_t needed = points_needed(evidence.min_points); evidence.history.size() < needed) {
    Finding finding = still_learning(evidence.history.size(), needed);
    finding.message = Message{short_number(value) + ", "} + finding.message;
    return finding;
  }
  std::vector<double> limits;
  limits.reserve(bounds.size());
  for (const Formula& bound : bounds) limits.push_back(bound.value(evidence.history));
  using enum Comparator;
  const bool is_on_a_limit = std::ranges::any_of(limits, [&](double limit) { return is_on(value, limit); });
  Finding finding;
  if (comparator == equal || comparator == greater || comparator == at_least || comparator == between)
    finding.lower = limits[0];
  if (comparator == equal || comparator == less || comparator == at_most || comparator == between)
    finding.upper = limits.back();
  const bool is_inside = value > limits[0] && value < limits.back() && !is_on_a_limit;
  const bool is_met = comparator == in || comparator == equal         ? is_on_a_limit
                      : comparator == not_in || comparator == unequal ? !is_on_a_limit
                      : comparator == not_between                     ? !is_inside
                      : comparator == at_least || comparator == at_most
                          ? is_on_a_limit || (value > finding.lower && value < finding.upper)
                          : !is_on_a_limit && value > finding.lower && value < finding.upper;
  // A bound such as 0 / 0 vouches for nothing.
  if (!is_met || std::ranges::any_of(limits, [](double limit) { return std::isnan(limit); }))
    fail_by_bounds(finding, value);
  Names shown;
  for (const double limit : limits) shown.push_back(short_number(limit));
  finding.message = fmt::format("{}, expected {}{}", compare_in_words(value, finding.lower, finding.upper).value,
                                text.starts_with("= ") ? text.substr(2) : text,
                                reach() > 0 ? ", which is " + join(shown, " and ") : "");
  finding.by_history = reach() > 0 && finding.status == Status::fail;
  finding.history_points = reach() > 0 ? evidence.history.size() : 0;
  return finding;
}

}  // namespace tidemark
