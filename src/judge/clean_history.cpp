#include "judge/clean_history.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/json.hpp"
#include "core/status.hpp"
#include "repository/history.hpp"

namespace tidemark {

SeriesMarks marks_of(const CheckContext& context, const SeriesInput& input, TimeRange range) {
  SeriesMarks marks;
  for (const Mark& mark : context.ledger.all<Mark>(input.id, range)) {
    if (mark.kind == MarkKind::exclude) marks.excluded.push_back(mark.time);
    if (mark.kind == MarkKind::baseline) marks.baselines.push_back(mark.time);
  }
  return marks;
}

std::vector<Point> points_with_lead(const CheckContext& context, const SeriesInput& input, Timestamp from,
                                    std::size_t lead) {
  std::vector<Point> points;
  if (input.id)
    points = finite_points(context.rows().points(*input.id, {from, input.candidates[0].time - k_instant}, lead));
  for (const auto& [time, measurement] : input.candidates) {
    if (std::isfinite(measurement.value)) points.push_back({time, measurement.value});
  }
  return points;
}

CleanHistory::CleanHistory(const CheckContext& context, const Leaf& leaf, const SeriesInput& input)
    : leaf_{leaf}, zone_{context.suite.zone} {
  const TimeRange judged{input.candidates.front().time, input.candidates.back().time};
  if (leaf.history.tags) {
    for (const Series& series : context.rows().find_series(&leaf.metric, *leaf.history.tags))
      load(context, series.id, series.id == input.id, judged);
    std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.point.time; });
  } else if (input.id) {
    load(context, *input.id, true, judged);
  }
  baselines_ = marks_of(context, input, {}).baselines;
}

/// Leaves out the points that are marked, that have failed, or that have no value.
std::vector<StoredPoint> CleanHistory::usable(const CheckContext& context, SeriesId series,
                                              std::vector<StoredPoint> points,
                                              std::optional<TimeRange> judged_again) const {
  if (points.empty()) return points;
  const TimeRange span{points.front().time, points.back().time};
  std::set<Timestamp> excluded;
  for (const Mark& mark : context.ledger.named<Mark>(series, mark_name(MarkKind::exclude), span))
    excluded.insert(mark.time);
  if (leaf_.history.exclude_failed) {
    for (const StoredVerdict& verdict : context.rows().verdicts(series, span)) {
      // A check that failed for want of history would otherwise never get any.
      const bool blameless =
          (judged_again && judged_again->contains(verdict.time)) || verdict.reason == Reason::learning_expired;
      if (!blameless && is_failure(verdict.status) && verdict.check == context.check.id) excluded.insert(verdict.time);
    }
  }
  const bool structured = leaf_.metric.gives(Result::structure);
  std::erase_if(points, [&](const StoredPoint& point) {
    return (structured ? point.structure.empty() : !std::isfinite(point.value)) || excluded.contains(point.time);
  });
  return points;
}

void CleanHistory::load(const CheckContext& context, SeriesId series, bool own, TimeRange judged) {
  const HistoryRule& rule = leaf_.history;
  const std::optional<TimeRange> judged_again = own ? std::optional{judged} : std::nullopt;
  const Timestamp first_seen = rule.min_age ? zone_.add(judged.from, *rule.min_age, -1) : judged.from;
  const TimeRange earlier{rule.range.from, std::min(rule.range.to, first_seen - k_instant)};
  std::vector<StoredPoint> points;
  // Reads only the last so many, and more for as long as too many of those are excluded.
  for (std::size_t limit = rule.last;; limit *= 2) {
    std::vector<StoredPoint> read = context.rows().points(series, earlier, limit);
    const bool is_all = limit == k_all || read.size() < limit;
    points = usable(context, series, std::move(read), judged_again);
    if (is_all || points.size() >= rule.last) break;
  }
  entries_.reserve(entries_.size() + points.size());
  for (StoredPoint& point : points) entries_.push_back({std::move(point), own});
  const TimeRange later{std::max(rule.range.from, first_seen), std::min(rule.range.to, judged.to - k_instant)};
  if (later.from > later.to) return;
  for (StoredPoint& point : usable(context, series, context.rows().points(series, later, k_all), judged_again))
    entries_.push_back({std::move(point), own});
}

void CleanHistory::note_failure(Timestamp time) {
  if (leaf_.history.exclude_failed) failures_.push_back(time);
}

void CleanHistory::advance_to(Timestamp time) {
  const HistoryRule& rule = leaf_.history;
  const Timestamp newest = std::min(time - k_instant, rule.min_age ? zone_.add(time, *rule.min_age, -1) : time);
  for (; taken_ < entries_.size() && entries_[taken_].point.time <= newest; ++taken_) {
    const auto& [point, own] = entries_[taken_];
    if (own && std::ranges::binary_search(failures_, point.time)) continue;
    points_.push_back({point.time, point.value});
    if (leaf_.metric.gives(Result::structure)) structures_.push_back(parse_json(point.structure));
  }
  Timestamp oldest = rule.max_age ? zone_.add(time, *rule.max_age, -1) : Timestamp::min();
  for (const Timestamp baseline : baselines_) {
    if (baseline <= time) oldest = std::max(oldest, baseline);
  }
  begin_ = static_cast<std::size_t>(std::ranges::lower_bound(points_, oldest, {}, &Point::time) - points_.begin());
  if (rule.last != k_all && points_.size() > rule.last) begin_ = std::max(begin_, points_.size() - rule.last);
}

}  // namespace tidemark
