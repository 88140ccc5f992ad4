#include "night/run/past_nights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "base/mistakes.hpp"
#include "base/pace.hpp"
#include "base/side_by_side.hpp"
#include "data/place/dated_files.hpp"
#include "night/run/stray_periods.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_max_periods = 200'000;

std::set<Timestamp> periods_with_rows(const Measurements& measurements) {
  std::set<Timestamp> periods;
  for (const auto& [leaf, measured] : measurements.values) {
    for (const auto& [group, value] : measured.groups) periods.insert(periods.end(), group.period);
  }
  for (const auto& [check, watched] : measurements.watches) {
    for (const auto& [period, profile] : watched.profiles.periods) periods.insert(periods.end(), period);
  }
  return periods;
}

/// The range to store, from which the others are taken out. The decades of empty nights after a stray date would teach
/// the checks that no rows are usual.
TimeRange keep_main_range(Measurements& measurements, TimeRange asked, const Suite& suite, Names& notices) {
  std::set<Timestamp> periods = periods_with_rows(measurements);
  if (periods.empty()) return {Timestamp::max(), Timestamp::min()};
  // Who names the start means it.
  const TimeRange kept = asked.from != Timestamp::min() ? TimeRange{*periods.begin(), *periods.rbegin()}
                                                        : main_range(periods, suite.every.value());
  std::erase_if(periods, [&](Timestamp period) { return kept.contains(period); });
  if (periods.empty()) return kept;
  notices.push_back(fmt::format("left out {} far from all the others, such as {}, as stray dates; --from takes them in",
                                counted(periods.size(), "period"), suite.zone.brief(*periods.begin())));
  for (auto& [leaf, measured] : measurements.values)
    std::erase_if(measured.groups, [&](const auto& group) { return !kept.contains(group.first.period); });
  return kept;
}

std::vector<Timestamp> periods_within(TimeRange seen, const Suite& suite, const Duration& period) {
  std::vector<Timestamp> periods;
  for (Timestamp start = seen.from; start <= seen.to; start = suite.zone.next_period(start, period)) {
    if (periods.size() == k_max_periods) {
      throw Error{{suite.file},
                  fmt::format("from {} to {} are more than the limit of 200,000 periods", suite.zone.brief(seen.from),
                              suite.zone.brief(seen.to)),
                  "a stray date may be the cause; set --from and --to"};
    }
    periods.push_back(start);
  }
  return periods;
}

/// Gathers measurements, and keeps one error for each thing that has any.
class Gatherer {
 public:
  /// Each of `periods` has its groups in `measurements`.
  void add(Measurements&& measurements, const std::vector<Timestamp>& periods) {
    std::ranges::copy(periods, std::back_inserter(past_.periods));
    for (auto& [leaf, measured] : measurements.values) {
      if (is_sound(measured.error, leaf->metric, leaf->where)) {
        Measured& all = note_periods(past_.leaves[leaf], periods);
        all.groups.merge(measured.groups);
        all.of_no_rows = measured.of_no_rows;
      }
    }
    for (auto& [check, watched] : measurements.watches) {
      if (is_sound(watched.error, check->metric(), check->condition.where())) {
        Profiles& all = note_periods(past_.watches[check], periods);
        all.periods.merge(watched.profiles.periods);
        all.of_no_rows = watched.profiles.of_no_rows;
      }
    }
  }

  PastNights& past() { return past_; }

 private:
  template <class Values>
  static Values& note_periods(PastValues<Values>& past, const std::vector<Timestamp>& periods) {
    past.periods.insert(past.periods.end(), periods.begin(), periods.end());
    return past.values;
  }

  bool is_sound(const std::optional<Error>& error, const Metric& metric, const Location& where) {
    if (error && failed_.insert(metric.key()).second)
      past_.errors.emplace_back(where, metric.text() + ": " + placed_message(*error), error->hint);
    return !error;
  }

  PastNights past_;
  std::set<std::string> failed_;
};

/// What was measured without a slicing lies at the epoch.
Measurements moved_to(Timestamp period, Measurements measurements) {
  for (auto& [leaf, measured] : measurements.values) {
    std::map<Group, Measurement> groups;
    for (auto& [group, value] : measured.groups) groups[{period, group.segment}] = std::move(value);
    measured.groups = std::move(groups);
  }
  for (auto& [check, watched] : measurements.watches) watched.profiles.periods = {{period, watched.profiles.at({})}};
  return measurements;
}

/// Those that have files, oldest first.
std::vector<Timestamp> periods_of_files(SuiteMeasurer& measurer) {
  const Suite& suite = measurer.suite();
  const Files& files = *suite.source.value().files();
  return file_periods(files, file_dates(measurer.engine(), files), suite.every.value_or(Duration{.days = 1}),
                      suite.zone);
}

/// What reading one period's files gave.
struct FileNight {
  Measurements measurements{};
  Names notices{};
  std::exception_ptr failure{};
};

FileNight measure_file_night(SuiteMeasurer& measurer, Timestamp start, Timestamp now) {
  const Suite& suite = measurer.suite();
  const Timestamp end = suite.zone.next_period(start, suite.every.value_or(Duration{.days = 1})) - k_instant;
  FileNight night;
  try {
    night.measurements = moved_to(start, measurer.measure({.now = now, .date = start, .complete_through = end}));
  } catch (...) {
    night.failure = std::current_exception();
  }
  night.notices = measurer.notices();
  return night;
}

/// Side by side. A night needs only the learnt rules of the one before, and those at its very end.
std::vector<FileNight> measure_file_nights(SuiteMeasurer& measurer, const std::vector<Timestamp>& periods,
                                           Timestamp now) {
  std::vector<std::promise<RuleBooks>> rules_before(periods.size() + 1);
  std::vector<std::future<RuleBooks>> awaited;
  awaited.reserve(rules_before.size());
  for (std::promise<RuleBooks>& rules : rules_before) awaited.push_back(rules.get_future());
  rules_before[0].set_value(measurer.next_rules());

  std::vector<FileNight> nights(periods.size());
  std::vector<std::unique_ptr<SuiteMeasurer>> helpers(std::min(measurer.engine_options().workers(), periods.size()));
  std::mutex pace_mutex;
  Pace pace{measurer.engine_options().progress, periods.size()};
  side_by_side(periods.size(), helpers.size(), [&](std::size_t night, std::size_t worker) {
    // Should this throw, the promise breaks, and the next night does not wait for ever.
    std::promise<RuleBooks> rules_after = std::move(rules_before[night + 1]);
    if (!helpers[worker]) helpers[worker] = measurer.helper(helpers.size());
    SuiteMeasurer& helper = *helpers[worker];
    helper.start_from(awaited[night].share());
    nights[night] = measure_file_night(helper, periods[night], now);
    rules_after.set_value(helper.next_rules());
    const std::lock_guard lock{pace_mutex};
    pace.step();
  });
  measurer.start_from(awaited.back().get());
  return nights;
}

PastNights measure_files(SuiteMeasurer& measurer, const std::vector<Timestamp>& periods, Timestamp now) {
  Gatherer gatherer;
  PastNights& past = gatherer.past();
  auto period = periods.begin();
  for (FileNight& night : measure_file_nights(measurer, periods, now)) {
    const Timestamp start = *period++;
    try {
      if (night.failure) std::rethrow_exception(night.failure);
      gatherer.add(std::move(night.measurements), {start});
    } catch (const UsageError&) {
      throw;
    } catch (const Error& unreadable) {
      past.errors.push_back(unreadable);
    }
    std::ranges::copy_if(night.notices, std::back_inserter(past.notices),
                         [&](const std::string& notice) { return !is_one_of(notice, past.notices); });
  }
  return std::move(past);
}

}  // namespace

PastNights measure_by_time_column(SuiteMeasurer& measurer, TimeRange range, Timestamp now) {
  const Suite& suite = measurer.suite();
  const Duration period = suite.every.value();
  Measurements measurements = measurer.measure({.now = now, .slicing = Slicing{suite.time_column, period, range}});
  Names notices;
  const std::vector<Timestamp> periods =
      periods_within(keep_main_range(measurements, range, suite, notices), suite, period);
  if (!periods.empty()) measurer.look_beyond(periods.back(), measurements);
  const Names of_reading = measurer.notices();
  notices.insert(notices.begin(), of_reading.begin(), of_reading.end());
  Gatherer gatherer;
  gatherer.add(std::move(measurements), periods);
  gatherer.past().notices = std::move(notices);
  return std::move(gatherer.past());
}

PastNights measure_by_file_names(SuiteMeasurer& measurer, TimeRange range, Timestamp now) {
  std::vector<Timestamp> periods = periods_of_files(measurer);
  std::erase_if(periods, [&](Timestamp start) { return !range.contains(start); });
  if (!periods.empty()) measurer.expand_wildcards(MeasureOptions{.now = now, .date = periods.back()});
  return measure_files(measurer, periods, now);
}

PastNights measure_periods(SuiteMeasurer& measurer, std::vector<Timestamp> wanted, Timestamp begun, Timestamp now) {
  const Suite& suite = measurer.suite();
  if (suite.time_column.empty()) {
    const std::vector<Timestamp> there = periods_of_files(measurer);
    std::erase_if(wanted, [&](Timestamp start) { return !std::ranges::binary_search(there, start); });
    return measure_files(measurer, wanted, now);
  }
  const Duration period = suite.every.value();
  const TimeRange range{wanted.front(), suite.zone.next_period(wanted.back(), period) - k_instant};
  Measurements measurements = measurer.measure({.now = now, .slicing = Slicing{suite.time_column, period, range}});
  if (const std::set<Timestamp> filled = periods_with_rows(measurements); !filled.empty())
    begun = std::min(begun, *filled.begin());
  std::erase_if(wanted, [&](Timestamp start) { return start < begun; });
  if (wanted.empty()) return {};
  measurer.look_beyond(wanted.back(), measurements);
  Gatherer gatherer;
  gatherer.add(std::move(measurements), wanted);
  return std::move(gatherer.past());
}

}  // namespace tidemark
