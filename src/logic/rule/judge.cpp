#include "logic/rule/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "logic/model/bounds.hpp"

namespace tidemark {
namespace {

using Function = JudgeRule::Function;
using Values = std::vector<double>;
using Window = std::span<const double>;  // Oldest first.

// Open-Falcon keeps no more points than this. Up to here a sum is rounded just as it rounds it.
constexpr std::size_t k_falcon_points = 11;

/// Combines the `length` values that end at each index, in constant time for each: a window is the end of one block
/// and the start of the next. Nothing is ever subtracted, so a value that has left a window leaves no error behind.
template <class Total, class Combine>
Values sliding(const Values& values, std::size_t length, const Combine& combine) {
  Values result(values.size());
  std::vector<Total> to_block_end(std::min(length, values.size()));
  for (std::size_t start = 0; start < values.size(); start += length) {
    const std::size_t size = std::min(length, values.size() - start);
    Total from_start = values[start];
    for (std::size_t i = 0; i < size; ++i) {
      if (i > 0) from_start = combine(from_start, Total{values[start + i]});
      result[start + i] =
          static_cast<double>(start > 0 && i + 1 < length ? combine(to_block_end[i + 1], from_start) : from_start);
    }
    to_block_end[size - 1] = values[start + size - 1];
    for (std::size_t i = size - 1; i-- > 0;) to_block_end[i] = combine(Total{values[start + i]}, to_block_end[i + 1]);
  }
  return result;
}

Values sliding_max(const Values& values, std::size_t length) {
  return sliding<double>(values, length, [](double a, double b) { return std::max(a, b); });
}
Values sliding_min(const Values& values, std::size_t length) {
  return sliding<double>(values, length, [](double a, double b) { return std::min(a, b); });
}

double newest_first_sum(Window window) { return std::accumulate(window.rbegin(), window.rend(), 0.0); }

struct Reading {
  double left;
  bool holds;
};

/// Reads the windows of one series. What can slide is prepared once.
class Reader {
 public:
  Reader(const JudgeRule& rule, const Values& values) : rule_{rule}, values_{values} {
    const Function function = rule.function;
    if (function == Function::max || function == Function::diff) highest_ = sliding_max(values, rule.length);
    if (function == Function::min || function == Function::diff) lowest_ = sliding_min(values, rule.length);
    if (function == Function::all || function == Function::lookup) {
      totals_.push_back(0);
      for (const double value : values) totals_.push_back(totals_.back() + (rule.threshold.passed_by(value) ? 1 : 0));
    } else if ((function == Function::sum || function == Function::avg) && rule.length > k_falcon_points) {
      totals_ = sliding<long double>(values, rule.length, std::plus{});
    }
  }

  [[nodiscard]] Reading at(std::size_t newest, std::size_t needed) const {
    const Window window = Window{values_}.subspan(newest + 1 - needed, needed);
    switch (rule_.function) {
      case Function::max:
        return compare(highest_[newest]);
      case Function::min:
        return compare(lowest_[newest]);
      case Function::sum:
      case Function::avg:
        return total(newest, window);
      case Function::all:
      case Function::lookup: {
        const double passing = totals_[newest + 1] - totals_[newest + 1 - needed];
        return {passing, passing >= static_cast<double>(rule_.function == Function::all ? needed : rule_.k)};
      }
      case Function::diff:
        return rule_.threshold.op == Operator::equal ? any_change(window) : extreme_change(newest);
      case Function::pdiff:
        return any_change(window);
      case Function::stddev:
        return deviation(window);
      default:
        return every_change(window);
    }
  }

 private:
  [[nodiscard]] Reading compare(double left) const { return {left, rule_.threshold.passed_by(left)}; }

  [[nodiscard]] Reading total(std::size_t newest, Window window) const {
    const double divisor = rule_.function == Function::avg ? static_cast<double>(window.size()) : 1;
    if (totals_.empty()) return compare(newest_first_sum(window) / divisor);
    // A thousand times 0.1 is on a threshold of 100, though neither the values nor their sum is exact.
    const double left = totals_[newest] / divisor;
    return compare(std::abs(left - rule_.threshold.value) <= 1e-15 * std::abs(left) ? rule_.threshold.value : left);
  }

  /// Short of an exact match, the change from the lowest or from the highest value passes if any does.
  [[nodiscard]] Reading extreme_change(std::size_t newest) const {
    const Reading rise = compare(values_[newest] - lowest_[newest - 1]);
    const Reading fall = compare(values_[newest] - highest_[newest - 1]);
    const bool upward = rule_.threshold.op == Operator::greater || rule_.threshold.op == Operator::at_least;
    return upward || (rise.holds && !fall.holds) ? rise : fall;
  }

  [[nodiscard]] Reading any_change(Window window) const {
    Reading reading{0, false};
    for (auto old = window.rbegin() + 1; old != window.rend() && !reading.holds; ++old) {
      if (rule_.function == Function::diff) {
        reading = compare(window.back() - *old);
      } else if (*old != 0) {
        reading = compare((window.back() - *old) / *old * 100);
      }
    }
    return reading;
  }

  [[nodiscard]] Reading deviation(Window window) const {
    const auto count = static_cast<double>(window.size());
    const double mean = newest_first_sum(window) / count;
    const double squares = std::accumulate(window.rbegin(), window.rend(), 0.0, [&](double sum, double value) {
      return sum + (value - mean) * (value - mean);
    });
    const double reach = rule_.threshold.value * std::sqrt(squares / count);
    return {window.back(), window.back() < mean - reach || window.back() > mean + reach};
  }

  [[nodiscard]] Reading every_change(Window window) const {
    // Open-Falcon gives up on a zero among the k newest values, and rules written for it count on that.
    if (std::ranges::count(window.last(rule_.k), 0.0) > 0) return {0, false};
    // The change falls or rises steadily with the old value, so only != needs more than the two extremes.
    const auto [least, most] = std::ranges::minmax(window.first(rule_.k));
    const std::array extremes{least, most};
    Reading reading{0, true};
    for (const double old : rule_.threshold.op == Operator::unequal ? window.first(rule_.k) : Window{extremes}) {
      for (const double recent : window.last(rule_.length)) {
        reading = compare(rule_.function == Function::kdiff ? recent - old : (recent - old) / recent * 100);
        if (!reading.holds || std::isnan(reading.left)) return {reading.left, false};
      }
    }
    return reading;
  }

  const JudgeRule& rule_;
  const Values& values_;
  Values highest_;
  Values lowest_;
  Values totals_;
};

}  // namespace

std::size_t JudgeRule::points_needed() const {
  const std::size_t older = function == Function::diff || function == Function::pdiff     ? 1
                            : function == Function::kdiff || function == Function::kpdiff ? k
                                                                                          : 0;
  return length + older + (counter ? 1 : 0);
}

std::vector<RuleCheck> JudgeRule::evaluate(std::span<const Point> series) const {
  if (series.size() < points_needed()) return {};
  const std::size_t lead = counter ? 1 : 0;  // A rate carries the time of its later point.
  const std::size_t needed = points_needed() - lead;
  Values values(series.size() - lead);
  for (std::size_t i = lead; i < series.size(); ++i) {
    values[i - lead] = counter ? (series[i].value - series[i - 1].value) /
                                     std::chrono::duration<double>{series[i].time - series[i - 1].time}.count()
                               : series[i].value;
  }
  const Reader reader{*this, values};
  std::vector<RuleCheck> checks;
  checks.reserve(values.size() - needed + 1);
  for (std::size_t i = needed - 1; i < values.size(); ++i) {
    const Reading reading = reader.at(i, needed);
    checks.push_back({series[i + lead].time,
                      series[i + lead].value,
                      reading.left,
                      reading.holds,
                      {max_step, min_interval, series[i + lead + 1 - needed].time}});
  }
  return checks;
}

std::string JudgeRule::describe(const RuleCheck& check) const {
  const std::string left = compare_in_words(check.left, threshold.value, threshold.value).value;
  const bool counts = function == Function::all || function == Function::lookup;
  const std::string detail =
      counts ? fmt::format("{} of the last {} {} match, the newest value being {}", short_number(check.left), length,
                           counter ? "rates" : "values", short_number(check.value))
             : fmt::format("the left side is {}", left);
  return fmt::format("{} {}: {}", text, check.holds ? "holds" : "does not hold", detail);
}

std::string JudgeRule::never_fires() const {
  if (function == Function::lookup && k > length) return fmt::format("it asks for {} of only {} values", k, length);
  const double reach = std::sqrt(static_cast<double>(length - 1));
  if (function != Function::stddev || threshold.value < reach) return {};
  return fmt::format("none of {} values can lie more than {} standard deviations from their mean", length,
                     short_number(reach, 3));
}

std::vector<Event> events_of(std::span<const RuleCheck> checks) {
  std::vector<Event> events;
  Alarm alarm;
  for (const RuleCheck& check : checks) {
    if (const auto event = alarm.observe(check.time, check.holds, check.restraint)) events.push_back(*event);
  }
  return events;
}

}  // namespace tidemark
