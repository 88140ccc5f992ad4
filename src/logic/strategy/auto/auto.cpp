// The strategy that needs no thresholds. docs/auto.md has the method and how well it does.

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "logic/model/bounds.hpp"
#include "logic/strategy/auto/repeats.hpp"
#include "logic/strategy/auto/running_total.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_min_points = 7;  // Every weekday once.
constexpr std::size_t k_points_that_tell_a_range = 240;

/// A window that slides over dense data starts with a whole day, so that a replay starts anew only once a day.
Points from_a_whole_day(Points history, Millis step) {
  if (!is_dense(step) || history.back().time - history[0].time <= 8 * k_day) return history;
  const Timestamp midnight = std::chrono::ceil<std::chrono::days>(history[0].time);
  return {std::ranges::lower_bound(history, midnight, {}, &Point::time), history.end()};
}

/// What a series has kept to, by the look of it: a share stays from 0 to 1, and a count does not go below 0.
Span natural_range(Points history) {
  Span seen = k_empty_span;
  for (const Point& point : history.last(std::min(history.size(), k_points_that_tell_a_range)))
    seen.take_in({point.value, point.value});
  if (seen.lower < 0) return {};
  return {0, seen.upper <= 1 ? 1 : k_infinity};
}

class AutoReplay final : public Replay {
 public:
  AutoReplay(const AutoOptions& options, SeriesKind kind)
      : direction_{options.direction}, kind_{kind}, values_{options}, total_{options, kind} {}

  Judgement judge(Points history, Point candidate) override {
    if (history.size() < k_min_points) return {};
    const Millis step = usual_step(history);
    history = from_a_whole_day(history, step);
    const Span natural = natural_range(history);
    const bool is_share = natural.upper == 1;
    if (kind_ == SeriesKind::counter || (!is_share && is_running_total(history))) {
      Judgement by_growth = total_.judge(history, step, candidate);
      // A counter's own values say nothing, since it may start again.
      if (by_growth.outcome != Outcome::too_little_history || kind_ == SeriesKind::counter)
        return directed(std::move(by_growth), candidate.value);
    }
    Judgement judgement = values_.judge(history, step, candidate);
    if (judgement.outcome == Outcome::too_little_history) return judgement;
    if (natural.contains(candidate.value) && judgement.lower <= natural.upper) {
      judgement.lower = std::max(judgement.lower, natural.lower);
      judgement.upper = std::min(judgement.upper, natural.upper);
    }
    if (judgement.outcome == Outcome::normal) {
      if (const std::optional<double> count = missing_count(history, step, candidate))
        judgement = {{Outcome::anomalous, *count, *count, *count}, "as it regularly is at this time"};
    }
    judgement = directed(std::move(judgement), candidate.value);
    if (const std::size_t repeats =
            judgement.outcome == Outcome::normal ? stuck_for(history, step, candidate.value) : 0) {
      judgement = {{Outcome::anomalous, judgement.lower, judgement.upper, judgement.expected}};
      judgement.note = fmt::format(
          "exactly the same {} times in a row, in a series that hardly ever repeats; it may be stuck", repeats + 1);
    }
    return judgement;
  }

 private:
  [[nodiscard]] Judgement directed(Judgement judgement, double value) const {
    if (judgement.outcome == Outcome::too_little_history) return judgement;
    const bool is_above = value > judgement.upper || (value >= judgement.lower && value > judgement.expected);
    if (direction_ == Direction::up) judgement.lower = -k_infinity;
    if (direction_ == Direction::down) judgement.upper = k_infinity;
    if (is_watched(direction_, is_above)) return judgement;
    return {{Outcome::normal, judgement.lower, judgement.upper, judgement.expected}, judgement.when};
  }

  Direction direction_;
  SeriesKind kind_;
  Forecaster values_;
  RunningTotal total_;
};

class Auto final : public Detector {
 public:
  explicit Auto(const StrategySpec& spec)
      : options_{spec.zone, 1, spec.holidays.with({spec.parameters["holidays"], spec.zone}), spec.direction()} {
    if (const Setting sensitivity = spec.parameters["sensitivity"]; sensitivity.given()) {
      const std::string word = parse_number(sensitivity.text()) ? "" : sensitivity.choice({"low", "medium", "high"});
      options_.widening = word.empty()     ? 1 / sensitivity.number_in(0.1, 10)
                          : word == "low"  ? 1.5
                          : word == "high" ? 0.75
                                           : 1;
    }
    if (const Setting counter = spec.parameters["counter"]; counter.given())
      kind_ = counter.flag() ? SeriesKind::counter : SeriesKind::gauge;
  }

  [[nodiscard]] std::unique_ptr<Replay> replay(SeriesKind declared) const override {
    return std::make_unique<AutoReplay>(options_, kind_.value_or(declared));
  }

  [[nodiscard]] Judgement judge(Points history, Point candidate) const override {
    return replay(SeriesKind::gauge)->judge(history, candidate);
  }

  /// Never looks ahead, so that trying it on old data shows what it would have said.
  [[nodiscard]] std::vector<Verdict> detect(Points series, std::size_t begin, std::size_t end) const override {
    const auto carried = replay(SeriesKind::gauge);
    std::vector<Verdict> verdicts;
    for (std::size_t i = begin; i < end; ++i) verdicts.push_back(carried->judge(series.first(i), series[i]).verdict());
    return verdicts;
  }

  [[nodiscard]] Anomalies find(Points series, std::size_t begin, std::size_t end, SeriesKind kind) const override {
    const auto carried = replay(kind);
    Anomalies anomalies;
    for (std::size_t i = begin; i < end; ++i) anomalies.add(i, carried->judge(series.first(i), series[i]));
    return anomalies;
  }

  [[nodiscard]] std::size_t min_points() const override { return k_min_points; }
  [[nodiscard]] bool outlives_baselines() const override { return true; }

 private:
  AutoOptions options_;
  std::optional<SeriesKind> kind_;
};

}  // namespace

DetectorPtr make_auto(const StrategySpec& spec) { return std::make_shared<Auto>(spec); }

}  // namespace tidemark
