#include "night/judge/clean_history.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/json.hpp"
#include "history/ledger/history.hpp"
#include "history/ledger/marks.hpp"
#include "logic/model/status.hpp"
#include "logic/strategy/settling.hpp"

namespace tidemark {
namespace {

bool splits_by(const Suite& suite, const std::string& column) {
  return std::ranges::any_of(suite.checks,
                             [&](const Check& check) { return is_one_of(column, check.segment_columns()); });
}

/// The series that have the tags `wanted`, and are about the same rows, host or benchmark as the one that is judged.
std::vector<Series> same_segment_under(Tags wanted, const CheckContext& context, const Metric& metric,
                                       const Tags& judged) {
  for (const auto& tag : judged) {
    if (!context.suite.tags.contains(tag.first)) wanted.insert(tag);
  }
  std::vector<Series> found = context.rows().find_series(&metric, wanted);
  std::erase_if(found, [&](const Series& series) {
    return std::ranges::any_of(series.tags, [&](const auto& tag) {
      return !wanted.contains(tag.first) && !judged.contains(tag.first) && splits_by(context.suite, tag.first);
    });
  });
  return found;
}

}  // namespace

Marks marks_of(const CheckContext& context, std::optional<SeriesId> series) {
  Marks marks = marks_on(context.ledger, series);
  marks.add({.excluded = context.suite.quiet_times()});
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
    : leaf_{leaf}, zone_{context.suite.zone}, input_{input}, marks_{marks_on(context.ledger, input.id)} {
  const auto* anomaly = leaf.find<AnomalyTest>();
  const auto reads_history = [](const Test& test) { return kind_of(test).reads_history; };
  if (anomaly != nullptr && anomaly->strategy.detector->outlives_baselines() &&
      std::ranges::count_if(leaf.tests, reads_history) == 1)
    outliving_ = anomaly->strategy.detector.get();
  is_total_ = outliving_ != nullptr && (leaf.metric.is("size") || leaf.metric.is("sum")) &&
              leaf.metric.where().empty() && context.check.by.empty();
  const TimeRange judged{input.candidates.front().time, input.candidates.back().time};
  if (!leaf.history.tags) {
    if (input.id) load(context, *input.id, judged);
    return;
  }
  sources_ = same_segment_under(*leaf.history.tags, context, leaf.metric, input.tags);
  for (const Series& series : sources_) {
    load(context, series.id, judged);
    marks_.add(marks_on(context.ledger, series.id));
  }
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) { return entry.point.time; });
}

const Tags& CleanHistory::tags_at(Timestamp time) const {
  const auto entry = std::ranges::lower_bound(entries_, time, {}, [](const Entry& one) { return one.point.time; });
  if (entry == entries_.end() || entry->point.time != time) return input_.tags;
  const auto source = std::ranges::find(sources_, entry->series, &Series::id);
  return source == sources_.end() ? input_.tags : source->tags;
}

/// Leaves out the points that are marked, that have failed, or that have no value.
std::vector<StoredPoint> CleanHistory::usable(const CheckContext& context, SeriesId series,
                                              std::vector<StoredPoint> points,
                                              std::optional<TimeRange> judged_again) const {
  if (points.empty()) return points;
  const TimeRange span{points.front().time, points.back().time};
  std::set<Timestamp> excluded;
  const Marks marks = marks_of(context, series);

  if (leaf_.history.exclude_failed || is_total_) {
    for (const StoredVerdict& verdict : context.rows().verdicts(series, span)) {
      // A check that failed for want of history would otherwise never get any.
      const bool blameless = (judged_again && judged_again->contains(verdict.time)) ||
                             verdict.reason == Reason::learning_expired || marks.accepts(verdict.time);
      if (!blameless && is_failure(verdict.status) && verdict.check == context.check.id &&
          keeps_out(verdict.value, verdict.expected))
        excluded.insert(verdict.time);
    }
  }
  const bool structured = leaf_.metric.gives(Result::structure);
  std::erase_if(points, [&](const StoredPoint& point) {
    return (structured ? point.structure.empty() : !std::isfinite(point.value)) || excluded.contains(point.time) ||
           marks.excludes(point.time);
  });
  return points;
}

void CleanHistory::load(const CheckContext& context, SeriesId series, TimeRange judged) {
  const HistoryRule& rule = leaf_.history;
  const std::optional<TimeRange> judged_again = series == input_.id ? std::optional{judged} : std::nullopt;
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
  for (StoredPoint& point : points) entries_.push_back({std::move(point), series});
  const TimeRange later{std::max(rule.range.from, first_seen), std::min(rule.range.to, judged.to - k_instant)};
  if (later.from > later.to) return;
  for (StoredPoint& point : usable(context, series, context.rows().points(series, later, k_all), judged_again))
    entries_.push_back({std::move(point), series});
}

bool CleanHistory::keeps_out(double value, double expected) const {
  return leaf_.history.exclude_failed || (is_total_ && expected > 0 && value <= settling::k_about_half * expected);
}

void CleanHistory::note_failure(const Finding& finding) {
  if (keeps_out(finding.value, finding.expected) && !marks_.accepts(finding.time)) failures_.push_back(finding.time);
}

void CleanHistory::move_to_level_of(const Point& accepted) {
  outlived_ = marks_.baseline_at(accepted.time);
  const double expected = outliving_->judge(points_, accepted).expected;
  if (std::isnan(expected)) return points_.clear();
  const bool scales = expected > 0 && accepted.value > 0;
  for (Point& point : points_)
    point.value = scales ? point.value * accepted.value / expected : point.value + accepted.value - expected;
  // A replay starts anew for a history that starts at another time.
  points_.erase(points_.begin());
}

void CleanHistory::advance_to(Timestamp time) {
  const HistoryRule& rule = leaf_.history;
  const Timestamp newest = std::min(time - k_instant, rule.min_age ? zone_.add(time, *rule.min_age, -1) : time);
  for (; taken_ < entries_.size() && entries_[taken_].point.time <= newest; ++taken_) {
    const auto& [point, series] = entries_[taken_];
    if (series == input_.id && std::ranges::binary_search(failures_, point.time)) continue;
    if (outliving_ != nullptr && marks_.baseline_at(point.time) > outlived_)
      move_to_level_of({point.time, point.value});
    points_.push_back({point.time, point.value});
    if (leaf_.metric.gives(Result::structure)) structures_.push_back(parse_json(point.structure));
  }
  Timestamp oldest = rule.max_age ? zone_.add(time, *rule.max_age, -1) : Timestamp::min();
  if (const Timestamp baseline = marks_.baseline_at(time); baseline > outlived_) oldest = std::max(oldest, baseline);
  begin_ = static_cast<std::size_t>(std::ranges::lower_bound(points_, oldest, {}, &Point::time) - points_.begin());
  if (rule.last != k_all && points_.size() > rule.last) begin_ = std::max(begin_, points_.size() - rule.last);
}

}  // namespace tidemark
