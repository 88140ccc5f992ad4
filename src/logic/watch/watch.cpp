#include "logic/watch/watch.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "logic/watch/aspects.hpp"
#include "logic/watch/signals.hpp"

namespace tidemark {
namespace {

/// Of one signal of one column. The rest would only repeat them.
constexpr std::size_t k_most_keys_listed = 5;

std::vector<DatedNight> comparable_nights(const Schedule& schedule, Timestamp time,
                                          std::span<const WatchedNight* const> earlier) {
  std::vector<DatedNight> nights;
  for (const WatchedNight* night : earlier) {
    if (schedule.is_comparable(night->time, time)) nights.push_back({schedule.when(night->time), night});
  }
  return nights;
}

std::set<Tags> segments_of(const Profile& profile, const Lessons& lessons, const Names& by) {
  std::set<Tags> segments;
  for (const auto& [tags, table] : profile.segments) segments.insert(tags);
  const auto is_named = [&](const auto& tag) { return is_one_of(tag.first, by); };
  for (const DatedNight& dated : lessons.nights()) {
    for (const auto& [tags, table] : dated.night->profile.segments) {
      if (tags.size() == by.size() && std::ranges::all_of(tags, is_named)) segments.insert(tags);
    }
  }
  return segments;
}

/// While it learns, the watch cannot tell a fault of the rows from a habit, such as an empty Sunday.
std::set<Topic> faults_among(const std::vector<Signal>& out, bool is_learning) {
  std::set<Topic> faults;
  for (const Signal& signal : out) {
    if (signal.status == Status::fail && !(is_learning && signal.topic.column.empty())) faults.insert(signal.topic);
  }
  return faults;
}

/// Once a column has failed in the whole table, warnings about it, also in its segments and keys, add nothing.
void drop_echoes(std::vector<Signal>& out) {
  std::set<std::string> failed;
  for (const Signal& signal : out) {
    if (signal.status == Status::fail && signal.topic == Topic{.column = signal.topic.column} &&
        !signal.topic.column.empty())
      failed.insert(signal.topic.column);
  }
  std::erase_if(
      out, [&](const Signal& signal) { return signal.status == Status::warn && failed.contains(signal.topic.column); });
}

/// Keeps the worst of each series, such as of a column's usual values, and the worst few keys of each metric.
void drop_repeats(std::vector<Signal>& out) {
  std::set<std::pair<std::string, Topic>> series;
  std::erase_if(out, [&](const Signal& signal) { return !series.emplace(signal.name, signal.topic).second; });
  std::map<std::pair<std::string, std::string>, std::vector<Signal*>> keyed;
  for (Signal& signal : out) {
    if (signal.topic.key) keyed[{signal.name, signal.topic.column}].push_back(&signal);
  }
  for (const auto& [metric, signals] : keyed) {
    if (signals.size() <= k_most_keys_listed) continue;
    signals[k_most_keys_listed - 1]->message.add_clause("likewise " +
                                                        counted(signals.size() - k_most_keys_listed, "more key"));
    for (Signal* signal : std::span{signals}.subspan(k_most_keys_listed)) signal->status.reset();
  }
  std::erase_if(out, [](const Signal& signal) { return !signal.status; });
}

}  // namespace

bool matches_column(const std::string& pattern, const std::string& name) {
  const std::string folded = lower(trim(name));
  return lower(trim(pattern)) == folded || ::fnmatch(lower(pattern).c_str(), folded.c_str(), FNM_NOESCAPE) == 0;
}

WatchRule WatchRule::parse(const Setting& setting) {
  WatchRule rule;
  if (!setting.node().is_map()) {
    if (!setting.flag()) setting.fail("a watch cannot be false", "remove the check");
    return rule;
  }
  setting.allow_only({"columns", "exclude", "key", "by", "sensitivity"});
  if (setting["columns"].given()) rule.columns = setting["columns"].texts();
  if (rule.columns.empty()) setting["columns"].fail("a watch needs columns", "leave the key out to watch them all");
  rule.exclude = setting["exclude"].texts();
  rule.key = setting["key"].texts();
  rule.by = setting["by"].texts();
  if (setting["sensitivity"].given()) {
    const std::string sensitivity = setting["sensitivity"].choice({"low", "medium", "high"});
    rule.budget = sensitivity == "low" ? 0.001 : sensitivity == "high" ? 0.1 : rule.budget;
  }
  return rule;
}

bool WatchRule::watches(const std::string& column) const {
  const auto matches = [&](const std::string& pattern) {
    // What names a column also names its nested fields.
    return matches_column(pattern, column) || matches_column(pattern + ".*", column);
  };
  return std::ranges::any_of(columns, matches) && std::ranges::none_of(exclude, matches);
}

std::string WatchRule::scope() const {
  return digest_text(lower(join({join(columns, ","), join(exclude, ","), join(key, ","), join(by, ",")}, "\n")));
}

When Schedule::when(Timestamp time) const {
  const WallTime wall = zone.wall(time);
  const Millis period = every ? std::max(every->nominal(), k_day) : k_day;
  const unsigned weekday = std::chrono::weekday{std::chrono::floor<std::chrono::days>(wall)}.iso_encoding() - 1;
  return {time, static_cast<double>(wall.time_since_epoch().count()) / static_cast<double>(period.count()),
          period == k_day ? static_cast<int>(weekday) : 0};
}

std::size_t Schedule::periods_remembered() const {
  return k_nights_remembered * (is_within_days() ? static_cast<std::size_t>(k_day / every->nominal()) : 1);
}

bool Schedule::is_comparable(Timestamp earlier, Timestamp tonight) const {
  return !is_within_days() || (zone.wall(tonight) - zone.wall(earlier)) % k_day == Millis{0};
}

WatchVerdict judge_night(const WatchRule& rule, const Schedule& schedule, const WatchedNight& night,
                         std::span<const WatchedNight* const> earlier, std::span<const WatchMark> marks) {
  const Profile& profile = night.profile;
  const Timestamp time = night.time;
  const When tonight = schedule.when(time);
  const Lessons lessons{comparable_nights(schedule, time, earlier), earlier.empty() ? nullptr : earlier.back(), marks,
                        time};
  const std::function<bool(const std::string&)> watches = [&](const std::string& column) {
    return rule.watches(column);
  };
  SignalSheet sheet;
  const WatchContext context{tonight, profile, lessons, schedule.zone, watches, sheet, rule.may_stand_still};
  judge_table(context, {});
  if (profile.table.rows > 0) {
    for (const Tags& segment : segments_of(profile, lessons, rule.by)) judge_table(context, segment);
  }
  judge_keys(context);

  WatchVerdict verdict{
      .signals = sheet.tests(), .nights = lessons.about({}).size(), .saw_columns = profile.table.rows > 0};
  verdict.out = std::move(sheet).weigh(rule.budget);
  verdict.faults = faults_among(
      verdict.out, verdict.nights < k_nights_to_learn && lessons.superseded({}).size() < k_nights_to_learn);
  drop_echoes(verdict.out);
  drop_repeats(verdict.out);
  assign_aspects(verdict.out, profile, lessons);
  return verdict;
}

}  // namespace tidemark
