// The signals about a column of times.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "logic/watch/column_judge.hpp"

namespace tidemark {
namespace {

constexpr double k_day_seconds = 86'400;
constexpr double k_nearly_a_day = 0.8 * k_day_seconds;
/// In days. A change of the clocks moves every time by an hour, and must not alarm.
constexpr double k_least_age_noise = 0.5 / 24;

constexpr double k_least_noise_of_sooner_dates = 0.25;

struct Landmark {
  SignalKind signal;
  const char* words;
  double TimeSummary::*time;
};

constexpr std::array k_landmarks{
    Landmark{"newest_age", "newest time", &TimeSummary::newest},
    Landmark{"median_age", "median", &TimeSummary::median},
    Landmark{"early_age", "first decile", &TimeSummary::early},
};

/// Hours matter near the night itself, and only months matter a year from it.
double age_scale(double seconds) { return std::asinh(seconds / k_day_seconds); }

Message age_message(const ColumnJudge& judge, const Landmark& landmark, const Finding& signal) {
  const bool is_older = signal.reason == Reason::above;
  const double beyond = std::abs(signal.value - (is_older ? signal.upper : signal.lower));
  const Timestamp time = from_millis(judge.column().times.value().*landmark.time * 1000);
  return Message{
             fmt::format("{} is {} than usual: its {}", judge.name(), is_older ? "older" : "newer", landmark.words)} +
         Message::naming(", " + judge.context().zone.brief(time) + ",", "") +
         fmt::format(" is {} too {}", format_duration(std::chrono::minutes{std::llround(beyond / 60)}),
                     is_older ? "early" : "late");
}

/// Whether the landmark is one that rests, as the newest time of a table that seldom changes does. It then ages by
/// itself, and may leap to any time up to the night's.
bool rests_as_usual(const ColumnJudge& judge, const Landmark& landmark, double age) {
  StateRecord resting;
  std::optional<double> last;
  for (const ColumnNight& night : judge.past()) {
    if (!night.column->times) continue;
    const double time = *night.column->times.*landmark.time;
    if (last) resting.add(*night.when, time == *last);
    last = time;
  }
  const double time = judge.column().times.value().*landmark.time;
  if (!last || time < *last) return false;
  if (time > *last) return 2 * resting.count() >= resting.size() && age >= -k_day_seconds;
  return resting.precedent(*judge.tonight().when, judge.context().habits.changes_by_chance) == Precedent::usual;
}

void judge_age(const ColumnJudge& judge, const Landmark& landmark) {
  Trace trace =
      judge
          .levels([&](const ColumnNight& night) -> std::optional<double> {
            if (!night.column->times) return std::nullopt;
            return static_cast<double>(to_millis(night.when->time)) / 1000 - *night.column->times.*landmark.time;
          })
          .value();
  // Few times leave wide gaps, in which a landmark strays by chance.
  const TimeSummary& times = judge.column().times.value();
  const double gap = std::min(times.newest - times.early, k_day_seconds) / k_day_seconds /
                     std::min(times.count, judge.column().distinct);
  LevelScale scale{age_scale, std::max(k_least_age_noise, std::min(gap, 4 * k_least_age_noise))};
  // A date cannot come sooner by less than a day, and one that is not ahead of its night does no harm by that.
  if (times.midnights == times.count && trace.tonight.value >= 0 && trace.tonight.value < typical(trace))
    scale.least_noise = k_least_noise_of_sooner_dates;
  Surprise surprise = level_surprise(trace.past, trace.tonight, scale);
  if (surprise.score > 0 && rests_as_usual(judge, landmark, trace.tonight.value)) surprise = {};
  judge.add(landmark.signal, trace, surprise,
            [&](Signal& signal, const std::string& /*value*/, const std::string& /*usual*/) {
              // A number may only look like a time.
              signal.is_suspect =
                  judge.column().kind != Kind::number && signal.finding.value - signal.finding.upper > k_nearly_a_day;
              return age_message(judge, landmark, signal.finding);
            });
}

}  // namespace

void judge_times(const ColumnJudge& judge) {
  if (!judge.column().times) return;
  for (const Landmark& landmark : k_landmarks) judge_age(judge, landmark);
  judge.judge_share("midnight_share", "is at midnight", Side::both,
                    [](const ColumnNight& night) -> std::optional<Share> {
                      if (!night.column->times) return std::nullopt;
                      return Share{night.column->times->midnights, night.column->times->count};
                    });
}

}  // namespace tidemark
