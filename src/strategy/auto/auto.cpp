// The strategy that needs no thresholds. docs/auto.md has the method and how well it does.

#include <fmt/core.h>

#include "core/bounds.hpp"
#include "strategy/auto/forecast.hpp"
#include "strategy/auto/tuning.hpp"
#include "strategy/robust.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_min_points = 7;  // Every weekday once.
constexpr std::size_t k_repeat_points = 120;

/// Whether a large rise tends to be followed by a small one. That is noise on a rising level, whereas loads add up.
bool rises_rebound(const Values& rises) {
  Values surprises;  // Against a week before, which takes out weekdays.
  for (std::size_t i = 7; i < rises.size(); ++i) surprises.push_back(rises[i] - rises[i - 7]);
  const double limit = 2 * robust_deviation(surprises);
  double squares = 0;
  double products = 0;
  for (std::size_t i = 0; i < surprises.size(); ++i) {
    surprises[i] = std::clamp(surprises[i], -limit, limit);
    squares += surprises[i] * surprises[i];
    if (i > 0) products += surprises[i] * surprises[i - 1];
  }
  return products < -0.3 * squares;
}

/// The points of a running total, without its passing dips. Empty if the series is not one.
std::vector<Point> as_running_total(Points history) {
  history = history.last(std::min<std::size_t>(history.size(), 1000));
  Values changes;
  changes.reserve(history.size());
  for (std::size_t i = 1; i < history.size(); ++i) changes.push_back(history[i].value - history[i - 1].value);
  const auto count = [&](const auto& test) { return static_cast<std::size_t>(std::ranges::count_if(changes, test)); };
  const std::size_t rises = count([](double change) { return change > 0; });
  if (rises < 10 || 2 * rises < history.size() || 14 * count([](double change) { return change < 0; }) > rises)
    return {};
  // A total falls only when rows are deleted, and then by much.
  if (count([usual = median(changes)](double change) { return change < 0 && change > -usual; }) > 0 ||
      rises_rebound(changes))
    return {};
  std::vector<Point> total;
  std::size_t dip = 0;
  for (const Point& point : history) {
    dip = !total.empty() && point.value < total.back().value ? dip + 1 : 0;
    if (dip >= 3) {  // Old rows were deleted for good, so the past is restated from the new level.
      const double drop = total.back().value - (&point - dip + 1)->value;
      for (Point& earlier : total) earlier.value -= drop;
      total.back().time = (&point - dip + 1)->time;
      dip = 0;
    }
    if (dip == 0) total.push_back(point);
  }
  return total;
}

/// Judges a running total by what was added to it, which is where a missing or doubled load shows.
Judgement judge_growth(const std::vector<Point>& total, Timestamp newest_seen, Point candidate,
                       const AutoOptions& options) {
  const Millis step = usual_step(total);
  const auto steps_between = [&](Timestamp from, Timestamp to) {
    return std::max<std::int64_t>(1, (to - from + step / 2) / step);
  };
  std::vector<Point> growth;
  for (std::size_t i = 1; i < total.size(); ++i) {
    if (steps_between(total[i - 1].time, total[i].time) == 1)
      growth.push_back({total[i].time, total[i].value - total[i - 1].value});
  }
  const Point last = total.back();
  const std::int64_t steps = steps_between(last.time, candidate.time);
  if (growth.size() < k_min_points || steps > 14) return {};
  Judgement sum{{Outcome::normal, last.value, last.value, last.value}};
  for (std::int64_t back = steps; back-- > 0;) {
    // After a gap, each missing step adds its own range. One on which the total dipped may have added nothing.
    const Timestamp time = candidate.time - back * step;
    const bool dipped = time <= newest_seen + step / 2;
    const Judgement one =
        forecast(growth, {time, (candidate.value - last.value) / static_cast<double>(steps)}, options);
    if (one.outcome == Outcome::too_little_history) return {};
    sum = {{one.outcome, sum.lower + (dipped ? 0 : one.lower), sum.upper + one.upper, sum.expected + one.expected},
           one.when};
  }
  if (steps > 1) sum.outcome = outcome_of(candidate.value, sum.lower, sum.upper);
  sum.when += fmt::format("{}after {}", sum.when.empty() ? "" : " ", short_number(last.value, 7));
  return sum;
}

/// The coarsest power of ten of which all values are multiples.
double resolution(Points points) {
  double unit = 1e6;
  for (const Point& point : points) {
    while (unit > 1e-12 && std::abs(std::remainder(point.value, unit)) > 1e-6 * unit) unit /= 10;
  }
  return unit;
}

/// How many values in a row the candidate repeats, if chance would hardly do that to this series. Else 0.
std::size_t stuck_for(Points history, double value) {
  std::size_t repeats = 0;
  for (; !history.empty() && history.back().value == value; history = history.first(history.size() - 1)) ++repeats;
  if (repeats == 0 || value == 0 || history.size() < 2 * k_min_points) return 0;
  history = history.last(std::min(history.size(), k_repeat_points));
  Values values;
  double runs = 0;
  for (std::size_t i = 0; i < history.size(); ++i) {
    values.push_back(history[i].value);
    const bool starts_run =
        i > 0 && values[i] == values[i - 1] && values[i] != 0 && (i == 1 || values[i] != values[i - 2]);
    runs += starts_run ? 1 : 0;
  }
  const auto count = static_cast<double>(values.size());
  Values steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(std::abs(values[i] - values[i - 1]));
  // Repeats are as likely as a step is to be smaller than the resolution, or as they have been, bar two incidents.
  const double by_resolution = 0.15 * resolution(history) / quantile_in_place(steps, 0.3);
  if (runs > 2 + count / 50 || std::ranges::count(values, value) > 1) return 0;
  return std::pow(by_resolution, static_cast<double>(repeats)) < tuning::k_stuck ? repeats : 0;
}

class Auto final : public Detector {
 public:
  explicit Auto(const StrategySpec& spec) : options_{spec.zone, 1, Calendar{spec.parameters["holidays"], spec.zone}} {
    if (const Setting sensitivity = spec.parameters["sensitivity"]; sensitivity.given()) {
      const std::string word = parse_number(sensitivity.text()) ? "" : sensitivity.choice({"low", "medium", "high"});
      options_.widening = word.empty()     ? 1 / sensitivity.number_in(0.1, 10)
                          : word == "low"  ? 1.5
                          : word == "high" ? 0.75
                                           : 1;
    }
    if (const Setting direction = spec.parameters["direction"]; direction.given())
      direction_ = direction.choice({"both", "up", "down"});
  }

  [[nodiscard]] Judgement judge(Points history, Point candidate) const override {
    if (history.size() < k_min_points) return {};
    const std::vector<Point> total = as_running_total(history);
    Judgement judgement = total.empty() ? Judgement{} : judge_growth(total, history.back().time, candidate, options_);
    const bool by_growth = judgement.outcome != Outcome::too_little_history;
    if (!by_growth) judgement = forecast(history, candidate, options_);
    if (judgement.outcome == Outcome::too_little_history) return judgement;
    if (direction_ == "up") judgement.lower = -k_infinity;
    if (direction_ == "down") judgement.upper = k_infinity;
    if (direction_ == (candidate.value > judgement.expected ? "down" : "up")) judgement.outcome = Outcome::normal;
    if (const std::size_t repeats =
            by_growth || judgement.outcome == Outcome::anomalous ? 0 : stuck_for(history, candidate.value)) {
      judgement.outcome = Outcome::anomalous;
      judgement.note = fmt::format(
          "exactly the same {} times in a row, in a series that hardly ever repeats; it may be stuck", repeats + 1);
    }
    return judgement;
  }

  /// Never looks ahead, so that trying it on old data shows what it would have said.
  [[nodiscard]] std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const override {
    std::vector<Verdict> verdicts;
    for (std::size_t i = begin; i < end; ++i) {
      const Judgement judgement = judge(series.first(i), series[i]);
      verdicts.push_back({judgement.outcome, judgement.lower, judgement.upper, judgement.expected});
    }
    return verdicts;
  }
  [[nodiscard]] Judgement explain(Points series, std::size_t index, const Verdict& /*verdict*/) const override {
    return judge(series.first(index), series[index]);
  }
  [[nodiscard]] std::size_t min_points() const override { return k_min_points; }

 private:
  AutoOptions options_;
  std::string direction_ = "both";
};

}  // namespace

DetectorPtr make_auto(const StrategySpec& spec) { return std::make_shared<Auto>(spec); }

}  // namespace tidemark
