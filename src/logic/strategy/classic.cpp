// Deequ's strategies that take one pass over a series. They share a file because each one that includes Eigen costs
// seconds to compile.

#include <Eigen/Core>
#include <cmath>

#include "logic/model/bounds.hpp"
#include "logic/strategy/detector.hpp"

namespace tidemark {
namespace {

using ValueView = Eigen::Map<const Eigen::ArrayXd, Eigen::Unaligned, Eigen::InnerStride<2>>;
static_assert(sizeof(Point) == 2 * sizeof(double));

/// The values of the points, in place.
ValueView values_of(Points points) {
  return {points.empty() ? nullptr : &points[0].value, static_cast<Eigen::Index>(points.size())};
}

constexpr std::size_t k_screened = 16;

struct Limits {
  double lower;
  double upper;
};

Limits read_limits(const StrategySpec& spec, const char* lower, const char* upper, bool may_be_open) {
  const Limits limits{spec.limit(lower, -k_infinity, -k_infinity), spec.limit(upper, k_infinity, k_infinity)};
  if (!may_be_open && std::isinf(limits.lower) && std::isinf(limits.upper)) {
    spec.parameters.fail(std::string{"give "} + lower + ", " + upper + " or both");
  }
  if (limits.lower > limits.upper) {
    spec.parameters.fail(
        std::string{lower} + " is above " + upper,
        may_be_open ? "" : "both are bounds on the change, so a fall of 5 is -5, and a fall to half is 0.5");
  }
  return limits;
}

/// How many standard deviations are normal on each side. An open side stays open where the deviation is 0.
struct Factors {
  explicit Factors(const StrategySpec& spec)
      : below{spec.limit("lower_deviation_factor", 3, k_infinity)},
        above{spec.limit("upper_deviation_factor", 3, k_infinity)} {
    if (below < 0 || above < 0) spec.parameters.fail("a deviation factor cannot be negative");
    if (std::isinf(below) && std::isinf(above)) spec.parameters.fail("at least one deviation factor must be a number");
  }
  [[nodiscard]] Limits around(double mean, double deviation) const {
    return {std::isinf(below) ? -k_infinity : mean - below * deviation,
            std::isinf(above) ? k_infinity : mean + above * deviation};
  }
  double below;
  double above;
};

/// These loops wait for memory, and the processor's own prefetching stops at each page. A hint never faults.
void fetch_ahead(const Point& point) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(&point) + 4096;
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

/// Past the blocks from `i` on in which each `measure` lies plainly within the limits. It is given two points' values
/// and two earlier ones', which the processor takes at once. As in std::min, a NaN that comes second is passed over.
[[gnu::noinline]] std::size_t skip_normal(Points series, std::size_t i, std::size_t end, std::size_t lag, Limits limits,
                                          auto measure) {
  // Made within the loop, these would pass through the stack in halves, which stalls each block.
  const Eigen::Array2d lower{limits.lower, limits.lower};
  const Eigen::Array2d upper{limits.upper, limits.upper};
  for (; i + k_screened <= end; i += k_screened) {
    Eigen::Array2d least = lower;
    Eigen::Array2d most = upper;
#pragma GCC unroll 8
    for (std::size_t k = i; k < i + k_screened; k += 2) {
      if ((k - i) % 4 == 0) fetch_ahead(series[k]);
      const Eigen::Array2d measured = measure(Eigen::Array2d{series[k].value, series[k + 1].value},
                                              Eigen::Array2d{series[k - lag].value, series[k + 1 - lag].value});
      least = least.min(measured);
      most = most.max(measured);
    }
    if (!(least.minCoeff() >= limits.lower && most.maxCoeff() <= limits.upper)) break;
  }
  return i;
}

// What a strategy's pass reports to. A verdict's bounds cost more than its outcome, so they are made only on demand.

struct AllVerdicts {
  static constexpr bool k_wants_normal = true;
  void take(std::size_t i, Outcome outcome, const auto& make) {
    verdicts[i - begin] = make();
    verdicts[i - begin].outcome = outcome;
  }
  void pass_over(std::size_t /*count*/) {}

  std::size_t begin;
  std::vector<Verdict> verdicts;
};

struct OnlyAnomalies : Anomalies {
  static constexpr bool k_wants_normal = false;
  void take(std::size_t i, Outcome outcome, const auto& make) {
    ++judged;
    if (outcome == Outcome::anomalous) found.emplace_back(i, Judgement{make()}).second.outcome = outcome;
  }
  void pass_over(std::size_t count) { judged += count; }
};

template <class Self, class Base = Detector>
class OnePass : public Base {
 public:
  using Base::Base;

  [[nodiscard]] std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const final {
    AllVerdicts sink{begin, std::vector<Verdict>(end - begin)};
    static_cast<const Self*>(this)->pass(series, begin, end, sink);
    return std::move(sink.verdicts);
  }
  [[nodiscard]] Anomalies find(Points series, std::size_t begin, std::size_t end, SeriesKind /*kind*/) const final {
    OnlyAnomalies sink;
    static_cast<const Self*>(this)->pass(series, begin, end, sink);
    return {std::move(sink.found), sink.judged};
  }
};

/// Holds a `measure` of each value and the one `lag` before it against the limits. `bounds` gives a point's verdict.
template <class Sink>
void hold(Points series, std::size_t begin, std::size_t end, std::size_t lag, Limits limits, auto measure,
          const auto& bounds, Sink& sink) {
  for (std::size_t i = std::max(begin, lag); i < end;) {
    const std::size_t next = Sink::k_wants_normal ? i : skip_normal(series, i, end, lag, limits, measure);
    sink.pass_over(next - i);
    for (i = next; i < std::min(next + k_screened, end); ++i)
      sink.take(i, outcome_of(measure(series[i].value, series[i - lag].value), limits.lower, limits.upper),
                [&] { return bounds(series[i - lag].value); });
  }
}

Verdict between(double lower, double upper, double expected) { return {{}, lower, upper, expected}; }

void within(Points series, std::size_t begin, std::size_t end, Limits limits, double expected, auto& sink) {
  hold(
      series, begin, end, 0, limits, [](auto value, auto /*earlier*/) { return value; },
      [&](double /*earlier*/) { return between(limits.lower, limits.upper, expected); }, sink);
}

class SimpleThreshold final : public OnePass<SimpleThreshold> {
 public:
  explicit SimpleThreshold(const StrategySpec& spec) : limits_{read_limits(spec, "lower_bound", "upper_bound", true)} {}
  void pass(Points series, std::size_t begin, std::size_t end, auto& sink) const {
    within(series, begin, end, limits_, k_no_value, sink);
  }
  [[nodiscard]] std::size_t min_points() const override { return 0; }

 private:
  [[nodiscard]] std::size_t memory() const override { return 0; }
  Limits limits_;
};

/// In four sums, which the processor can add at once. Out of line, or they would not stay in registers.
[[gnu::noinline]] double sum_over(Points points, auto term) {
  Eigen::Array4d sums = Eigen::Array4d::Zero();
  for (; points.size() >= 4; points = points.subspan(4)) {
    fetch_ahead(points[0]);
    sums += Eigen::Array4d{term(points[0].value), term(points[1].value), term(points[2].value), term(points[3].value)};
  }
  for (const Point& point : points) sums[0] += term(point.value);
  return sums.sum();
}

struct Moments {
  /// Block by block, so that the second pass over each finds it in the cache.
  void add(Points points) {
    for (Points block; !(block = points.first(std::min<std::size_t>(points.size(), 1024))).empty();
         points = points.subspan(block.size())) {
      const auto size = static_cast<double>(block.size());
      // Summed as distances from one of the values, a flat history has exactly its own value as its mean.
      const double own_mean =
          block[0].value + sum_over(block, [origin = block[0].value](double value) { return value - origin; }) / size;
      const double shift = own_mean - mean;
      squares += sum_over(block, [=](double value) { return (value - own_mean) * (value - own_mean); }) +
                 count * size / (count + size) * shift * shift;
      count += size;
      mean += shift * (size / count);
    }
  }

  double count = 0;
  double mean = 0;
  double squares = 0;
};

class BatchNormal final : public OnePass<BatchNormal> {
 public:
  explicit BatchNormal(const StrategySpec& spec)
      : factors_{spec},
        include_interval_{spec.parameters["include_interval"].given() && spec.parameters["include_interval"].flag()} {}

  void pass(Points series, std::size_t begin, std::size_t end, auto& sink) const {
    Moments moments;
    moments.add(series.first(include_interval_ ? end : begin));
    moments.add(series.subspan(end));
    const auto [count, mean, squares] = moments;
    if (count == 0) return;
    within(series, begin, end, factors_.around(mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0), mean, sink);
  }
  [[nodiscard]] std::size_t min_points() const override { return 5; }
  [[nodiscard]] bool needs_training() const override { return true; }

 private:
  Factors factors_;
  bool include_interval_;
};

class OnlineNormal final : public OnePass<OnlineNormal> {
 public:
  explicit OnlineNormal(const StrategySpec& spec) : factors_{spec} {
    if (const Setting share = spec.parameters["ignore_start_percentage"]; share.given())
      ignored_start_ = share.number_in(0, 1);
    if (const Setting flag = spec.parameters["ignore_anomalies"]; flag.given()) ignore_anomalies_ = flag.flag();
  }

  void pass(Points series, std::size_t begin, std::size_t end, auto& sink) const {
    const double first_tested = static_cast<double>(series.size()) * ignored_start_;
    double mean = 0;
    double squares = 0;
    for (std::size_t i = 0; i < end; ++i) {
      const double value = series[i].value;
      const auto count = static_cast<double>(i + 1);
      const double next_mean = mean + 1 / count * (value - mean);
      const double next_squares = squares + (value - mean) * (value - next_mean);
      if (i >= begin && i > 0 && static_cast<double>(i) >= first_tested) {
        const Limits limits = factors_.around(next_mean, std::sqrt(next_squares / count));
        const Outcome outcome = outcome_of(value, limits.lower, limits.upper);
        sink.take(i, outcome, [&] {
          return between(mean - reach(factors_.below, squares, count), mean + reach(factors_.above, squares, count),
                         mean);
        });
        if (outcome == Outcome::anomalous && ignore_anomalies_) continue;
      }
      mean = next_mean;
      squares = next_squares;
    }
  }

  [[nodiscard]] std::size_t min_points() const override {
    const double to_fire = std::floor(std::pow(std::min(factors_.below, factors_.above), 2)) + 1;
    return static_cast<std::size_t>(
        std::min(1e9, std::max(to_fire, std::ceil(ignored_start_ / (1 - ignored_start_) - 1e-9))));
  }

 private:
  /// The tested value is part of its own mean and deviation, so the bounds that it is held against move with it. This
  /// solves for how far from the earlier mean it may lie, which is a range that a person can use.
  static double reach(double factor, double squares, double count) {
    const double room = count - 1 - factor * factor;
    return room > 0 ? factor * std::sqrt(squares * count / ((count - 1) * room)) : k_infinity;
  }

  Factors factors_;
  double ignored_start_ = 0.1;
  bool ignore_anomalies_ = true;
};

/// What the two strategies that bound a change have in common.
class ChangeLimit : public Detector {
 public:
  ChangeLimit(const StrategySpec& spec, std::size_t least_order, std::size_t most_order)
      : limits_{read_limits(spec, "max_rate_decrease", "max_rate_increase", false)},
        order_{spec.parameters["order"].given() ? spec.parameters["order"].count(least_order, most_order) : 1} {}
  [[nodiscard]] std::size_t min_points() const override { return order_; }

 protected:
  [[nodiscard]] std::size_t memory() const override { return order_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }

 private:
  Limits limits_;
  std::size_t order_;
};

class AbsoluteChange final : public OnePass<AbsoluteChange, ChangeLimit> {
 public:
  explicit AbsoluteChange(const StrategySpec& spec) : OnePass{spec, 0, 1000} {}

  void pass(Points series, std::size_t begin, std::size_t end, auto& sink) const {
    const std::size_t order = memory();
    const auto bounds = [&](double unchanged) {
      return between(unchanged + limits().lower, unchanged + limits().upper, order == 0 ? k_no_value : unchanged);
    };
    if (order == 1)
      return hold(
          series, begin, end, 1, limits(), [](auto value, auto earlier) -> decltype(value) { return value - earlier; },
          bounds, sink);
    const std::size_t first = std::max(begin, order);
    if (first >= end) return;
    Eigen::ArrayXd changes = values_of(series.subspan(first - order, end - first + order));
    for (std::size_t round = 0; round < order; ++round)
      changes = (changes.tail(changes.size() - 1) - changes.head(changes.size() - 1)).eval();
    for (std::size_t i = first; i < end; ++i) {
      const double change = changes[static_cast<Eigen::Index>(i - first)];
      sink.take(i, outcome_of(change, limits().lower, limits().upper),
                [&] { return bounds(series[i].value - change); });
    }
  }
};

class RelativeRateOfChange final : public OnePass<RelativeRateOfChange, ChangeLimit> {
 public:
  explicit RelativeRateOfChange(const StrategySpec& spec) : OnePass{spec, 1, 1'000'000} {}

  void pass(Points series, std::size_t begin, std::size_t end, auto& sink) const {
    // Adding 0 turns -0 into 0. 0/0 is NaN, and so beyond neither limit.
    const auto ratio = [](auto value, auto earlier) -> decltype(value) { return value / (earlier + 0.0); };
    const auto bounds = [&](double earlier) {
      const auto scaled = [&](double limit) {
        return std::isinf(limit) ? (earlier < 0 ? -limit : limit) : (earlier + 0.0) * limit;
      };
      const double a = scaled(limits().lower);
      const double b = scaled(limits().upper);
      return between(std::min(a, b), std::max(a, b), earlier + 0.0);
    };
    hold(series, begin, end, memory(), limits(), ratio, bounds, sink);
  }
};

}  // namespace

DetectorPtr make_simple_threshold(const StrategySpec& spec) { return std::make_shared<SimpleThreshold>(spec); }
DetectorPtr make_batch_normal(const StrategySpec& spec) { return std::make_shared<BatchNormal>(spec); }
DetectorPtr make_online_normal(const StrategySpec& spec) { return std::make_shared<OnlineNormal>(spec); }
DetectorPtr make_absolute_change(const StrategySpec& spec) { return std::make_shared<AbsoluteChange>(spec); }
DetectorPtr make_relative_rate_of_change(const StrategySpec& spec) {
  return std::make_shared<RelativeRateOfChange>(spec);
}

}  // namespace tidemark
