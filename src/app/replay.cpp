#include "app/replay.hpp"

#include <algorithm>

#include "judge/checking.hpp"
#include "judge/judging.hpp"
#include "judge/series_inputs.hpp"
#include "repository/memory_store.hpp"

namespace tidemark {
namespace {

std::pair<std::size_t, std::size_t> indices_of(Points points, TimeRange range) {
  const auto begin = std::ranges::lower_bound(points, range.from, {}, &Point::time);
  const auto end = std::max(begin, std::ranges::upper_bound(points, range.to, {}, &Point::time));
  return {begin - points.begin(), end - points.begin()};
}

void detect_anomalies(const Detector& detector, const SeriesData& series, TimeRange range, Detection& found) {
  const auto [begin, end] = indices_of(series.points, range);
  if (begin == end) return;
  const Anomalies anomalies = detector.find(series.points, begin, end);
  found.unjudged += end - begin - anomalies.judged;
  for (const auto& [i, verdict] : anomalies.found) {
    const Point& point = series.points[i];
    const std::string message = describe(detector.explain(series.points, i, verdict), point.value);
    found.anomalies.push_back({{series.metric.text(), series.tags},
                               {.time = point.time,
                                .value = point.value,
                                .lower = verdict.lower,
                                .upper = verdict.upper,
                                .message = message}});
  }
}

void apply_rule(const Leaf& leaf, const SeriesData& series, TimeRange range, Timestamp until, Detection& found) {
  const auto* judge = leaf.find<JudgeTest>();
  const auto* window = leaf.find<WindowTest>();
  const std::vector<RuleCheck> checks =
      judge != nullptr ? judge->rule.evaluate(series.points) : window->rule.evaluate(series.points, until);
  const SeriesKey key{series.metric.text(), series.tags};
  for (const RuleCheck& check : checks) {
    if (!check.holds || !range.contains(check.time)) continue;
    found.anomalies.push_back(
        {key,
         {.time = check.time,
          .value = check.value,
          .message = judge != nullptr ? judge->rule.describe(check) : window->rule.describe(check, series.tags)}});
  }
  for (const Event& event : events_of(checks)) {
    if (range.contains(event.time)) found.events.push_back({key, event});
  }
  const auto [begin, end] = indices_of(series.points, range);
  if (judge != nullptr) found.unjudged += std::clamp(judge->points_needed({}), begin, end) - begin;
}

Detection in_order(Detection found) {
  std::ranges::stable_sort(found.anomalies, {}, [](const Detection::Anomaly& anomaly) { return anomaly.finding.time; });
  std::ranges::stable_sort(found.events, {}, [](const Detection::Raised& raised) { return raised.event.time; });
  return found;
}

}  // namespace

std::vector<Replayed> backtest(const SuiteMeasurer& loaded, Store& store, TimeRange range,
                               std::vector<SeriesReport>* reports) {
  const Transaction reading{store, Access::read};
  const Ledger ledger{store};
  std::vector<Replayed> results;
  for (const Check* check : loaded.checks()) {
    const Timestamp end = std::min(range.to, clock_now());
    CheckContext context{ledger, loaded.suite(), *check, {end, end, end}};
    CheckOutcome outcome = judge_check(context, [&](const Leaf& leaf, const CursorId& /*cursor*/) {
      std::vector<SeriesInput> inputs = replayed_inputs(context, leaf, range);
      // Without --to, windows stop at the newest point rather than run on to today.
      if (range.to == Timestamp::max() && !inputs.empty()) context.run.until = Timestamp::min();
      return inputs;
    });
    for (Timeline& timeline : outcome.timelines) {
      if (reports != nullptr) reports->push_back(report_of(context, timeline, timeline.worst().time));
      results.push_back({loaded.suite().name, check->name, check->metric().text(), std::move(timeline)});
    }
  }
  return results;
}

Detection detect(const Leaf& leaf, const std::vector<SeriesData>& series, TimeRange range) {
  Timestamp newest = Timestamp::min();
  for (const SeriesData& each : series) newest = std::max(newest, each.points.back().time);
  Detection found;
  for (const SeriesData& each : series) {
    if (!leaf.admits(each.tags)) continue;
    const auto [begin, end] = indices_of(each.points, range);
    found.points += end - begin;
    if (const auto* anomaly = leaf.find<AnomalyTest>()) {
      detect_anomalies(*anomaly->strategy.detector, each, range, found);
    } else {
      apply_rule(leaf, each, range, range.to == Timestamp::max() ? newest : range.to, found);
    }
  }
  return in_order(std::move(found));
}

Detection detect_by_replay(const Leaf& leaf, const std::vector<SeriesData>& series, TimeRange range, Store* origin) {
  const Suite suite;
  const Check check{.condition = {leaf}};
  Detection found;
  for (const SeriesData& each : series) {
    MemoryStore scratch;
    Store& store = origin != nullptr ? *origin : scratch;
    const Transaction transaction{store, origin != nullptr ? Access::read : Access::write};
    SeriesInput input{each.tags, origin != nullptr ? store.series_id(each.metric, each.tags)
                                                   : store.add_series(each.metric, each.tags)};
    for (const Point& point : each.points) {
      const StoredPoint stored{point.time, point.value};
      if (origin == nullptr) store.put_points(input.id.value(), {&stored, 1});
      if (range.contains(point.time)) input.candidates.push_back({point.time, Measurement::of(point.value)});
    }
    if (input.candidates.empty()) continue;
    found.points += input.candidates.size();
    for (Finding& finding : judge_series({Ledger{store}, suite, check, {}}, leaf, input).findings) {
      if (finding.status == Status::learning) ++found.unjudged;
      if (finding.status == Status::fail)
        found.anomalies.push_back({{each.metric.text(), each.tags}, std::move(finding)});
    }
  }
  return in_order(std::move(found));
}

}  // namespace tidemark
