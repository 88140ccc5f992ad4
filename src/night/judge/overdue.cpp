#include "night/judge/overdue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

namespace tidemark {
namespace {

constexpr std::size_t k_most_runs_in_a_gap = 1000;

/// The gap that another check allows in this metric's series.
std::optional<Duration> gap_allowed_elsewhere(const Suite& suite, const Leaf& leaf) {
  for (const Check& check : suite.checks) {
    for (const Leaf* other : check.condition.leaves()) {
      const auto* max_age = other->find<MaxAgeTest>();
      if (max_age != nullptr && other->metric.key() == leaf.metric.key()) return max_age->limit;
    }
  }
  return std::nullopt;
}

std::optional<Duration> own_limit(const Suite& suite, const Leaf& leaf) {
  const auto* own = leaf.find<MaxAgeTest>();
  return own != nullptr ? own->limit : suite.max_age;
}

/// When runs would have found nothing newer than `newest`: once in each period or, without `every`, as the limit ran
/// out.
void add_runs_in_gap(const Suite& suite, const Duration& limit, Timestamp newest, Timestamp next,
                     std::set<Timestamp>& runs) {
  const Timestamp expired = suite.zone.add(newest, limit) + k_instant;
  if (expired >= next) return;
  if (!suite.every) {
    if (runs.lower_bound(expired) == runs.lower_bound(next)) runs.insert(expired);
    return;
  }
  const Timestamp end = suite.zone.period_start(next, *suite.every);
  Timestamp run = suite.zone.next_period(expired - k_instant, *suite.every);
  for (std::size_t i = 0; run < end && i < k_most_runs_in_a_gap; ++i, run = suite.zone.next_period(run, *suite.every))
    runs.insert(run);
}

}  // namespace

std::vector<Finding> overdue_findings(const CheckContext& context, const Leaf& leaf, Timestamp newest, bool has_news) {
  const Suite& suite = context.suite;
  const RunTime& run = context.run;
  std::optional<Duration> limit = own_limit(suite, leaf);
  if (!limit && !has_news) limit = gap_allowed_elsewhere(suite, leaf);
  if (limit ? suite.zone.add(newest, *limit) >= run.clock : has_news) return {};
  const std::string age =
      fmt::format("the newest point, of {}, is {} old", suite.zone.brief(newest), format_duration(run.clock - newest));
  return {{.time = leaf.find<WindowTest>() != nullptr ? run.until : std::max(run.time, newest + k_instant),
           .status = Status::fail,
           .reason = Reason::overdue,
           .message = limit ? fmt::format("{}, and max_age is {}", age, format_duration(limit->nominal()))
                            : "no new point: " + age + "; set max_age to allow a gap"}};
}

std::vector<Finding> replayed_overdue_findings(const CheckContext& context, const Leaf& leaf,
                                               std::span<const Candidate> points,
                                               const std::vector<Timestamp>& known_runs) {
  std::set<Timestamp> runs{known_runs.begin(), known_runs.end()};
  if (const std::optional<Duration> limit = own_limit(context.suite, leaf)) {
    for (std::size_t i = 1; i < points.size(); ++i)
      add_runs_in_gap(context.suite, *limit, points[i - 1].time, points[i].time, runs);
  }
  std::vector<Finding> findings;
  for (const Timestamp run : runs) {
    const auto next = std::ranges::upper_bound(points, run, {}, &Candidate::time);
    if (next == points.begin() || std::prev(next)->time == run) continue;
    const CheckContext then{context.ledger, context.suite, context.check, {run, run, run, run}};
    std::ranges::move(overdue_findings(then, leaf, std::prev(next)->time, false), std::back_inserter(findings));
  }
  return findings;
}

}  // namespace tidemark
