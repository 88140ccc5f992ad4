#include "night/judge/series_inputs.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/json.hpp"
#include "history/ledger/marks.hpp"
#include "logic/model/tags.hpp"
#include "logic/rule/value_tables.hpp"
#include "night/judge/overdue.hpp"

namespace tidemark {
namespace {

std::vector<Candidate> as_candidates(const std::vector<StoredPoint>& points) {
  std::vector<Candidate> candidates;
  candidates.reserve(points.size());
  for (const StoredPoint& point : points) {
    candidates.push_back({point.time, point.structure.empty()
                                          ? Measurement::of(point.value)
                                          : Measurement::of_structure(parse_json(point.structure))});
  }
  return candidates;
}

/// The stored series that a leaf is about. With a source, those are the ones that the suite itself measures.
std::vector<Series> series_of(const CheckContext& context, const Leaf& leaf) {
  std::vector<Series> found = context.rows().find_series(&leaf.metric, context.suite.tags);
  std::erase_if(found, [&](const Series& series) {
    if (!leaf.admits(series.tags)) return true;
    return context.suite.measures(leaf) && !is_segment(series.tags, context.suite.tags, context.check.by);
  });
  return found;
}

/// Where a stored series' unjudged points begin. Nothing if only its newest is to be judged.
std::optional<Timestamp> first_unjudged(const CheckContext& context, const SeriesInput& input,
                                        std::optional<Timestamp> previous_run) {
  const Timestamp until = context.run.until;
  if (input.progress.through) return *input.progress.through + k_instant;
  if (context.suite.span)
    return std::min(context.suite.zone.add(until, *context.suite.span, -1), previous_run.value_or(until));
  const bool is_new_to_an_old_check =
      previous_run && !context.rows().points(input.id.value(), {*previous_run, until}, 1).empty();
  return is_new_to_an_old_check ? previous_run : std::nullopt;
}

void load_candidates(const CheckContext& context, const Leaf& leaf, std::optional<Timestamp> from, SeriesInput& input) {
  const SeriesId id = input.id.value();
  const Timestamp until = context.run.until;
  std::vector<StoredPoint> points = context.rows().points(id, from ? before(*from) : TimeRange{.to = until}, 1);
  if (from) {
    input.already_judged = points.size();
    std::ranges::move(context.rows().points(id, {*from, until}, k_all), std::back_inserter(points));
  }
  if (points.empty()) return;
  input.candidates = as_candidates(points);
  input.absences = overdue_findings(context, leaf, points.back().time, input.already_judged < points.size());
}

/// A night without a point left only its verdict. That it had no value still holds; whether it was overdue depends on
/// the limit, which may have changed.
std::vector<Finding> replayed_absences(const CheckContext& context, const Leaf& leaf, const SeriesInput& input,
                                       TimeRange range) {
  std::vector<Finding> absences;
  std::vector<Timestamp> runs_without_news;
  for (const StoredVerdict& verdict : context.rows().verdicts(input.id.value(), range)) {
    if (verdict.check != context.check.id ||
        std::ranges::binary_search(input.candidates, verdict.time, {}, &Candidate::time))
      continue;
    if (verdict.reason == Reason::overdue) runs_without_news.push_back(verdict.time);
    if (verdict.reason == Reason::no_value)
      absences.push_back(
          {.time = verdict.time, .status = Status::fail, .reason = verdict.reason, .message = verdict.message});
  }
  if (!context.suite.measures(leaf)) {
    std::ranges::move(replayed_overdue_findings(context, leaf, input.candidates, runs_without_news),
                      std::back_inserter(absences));
  }
  std::ranges::sort(absences, {}, &Finding::time);
  return absences;
}

/// A backfill stores nothing for a segment on a night on which it had no rows. That night would have judged it all the
/// same, from its first point on.
void add_nights_without_rows(const CheckContext& context, std::vector<SeriesInput>& segments) {
  std::set<Timestamp> nights;
  for (const SeriesInput& segment : segments) {
    for (const Candidate& candidate : segment.candidates) nights.insert(candidate.time);
  }
  for (SeriesInput& segment : segments) {
    std::set<Timestamp> lacking = nights;
    for (const Candidate& candidate : segment.candidates) lacking.erase(candidate.time);
    for (const Finding& absence : segment.absences) lacking.erase(absence.time);
    for (const Timestamp night : lacking) {
      const SeriesId id = segment.id.value();
      if (!context.rows().points(id, before(night), 1).empty() && !is_retired(context.ledger, id, night))
        segment.candidates.push_back({night, Measurement::undefined(k_no_rows)});
    }
    std::ranges::sort(segment.candidates, {}, &Candidate::time);
  }
}

}  // namespace

Tags segment_tags(const Suite& suite, const Names& by, const Names& segment) {
  Tags tags = suite.tags;
  for (std::size_t i = 0; i < by.size(); ++i) tags[by[i]] = suite.pseudonyms.of(by[i], segment[i]);
  return tags;
}

Names segment_cells(const Suite& suite, const Names& by, const Tags& tags) {
  Tags cells = suite.pseudonyms.revealed(tags);
  Names segment;
  for (const std::string& column : by) segment.push_back(cells[column]);
  return segment;
}

std::map<Tags, Measurement> measured_values(const CheckContext& context, const Leaf& leaf, const Measured& measured) {
  const Timestamp time = context.run.time;
  std::map<Tags, Measurement> values;
  for (const auto& [group, measurement] : measured.groups)
    values[segment_tags(context.suite, context.check.by, group.segment)] = measurement;
  if (context.check.by.empty()) {
    values.try_emplace(context.suite.tags, measured.of_no_rows);
    return values;
  }
  for (const Series& known : series_of(context, leaf)) {
    if (values.contains(known.tags) || is_retired(context.ledger, known.id, time)) continue;
    if (!context.rows().points(known.id, before(time), 1).empty()) values.emplace(known.tags, measured.of_no_rows);
  }
  return values;
}

std::vector<SeriesInput> measured_inputs(const CheckContext& context, const Leaf& leaf,
                                         const std::map<Tags, Measurement>& values, const CursorId& cursor) {
  const Timestamp time = context.run.time;
  // No rows at all make no segments, and a check that judged nothing must not pass.
  if (values.empty())
    return measured_inputs(context, leaf, {{context.suite.tags, Measurement::undefined(k_no_rows)}}, cursor);
  std::vector<SeriesInput> inputs;
  for (const auto& [tags, measurement] : values) {
    if (!leaf.admits(tags)) continue;
    SeriesInput& input =
        inputs.emplace_back(SeriesInput{tags, context.rows().series_id(leaf.metric, tags), {{time, measurement}}});
    if (leaf.find<WindowTest>() == nullptr) continue;
    if (const auto saved = context.ledger.latest<Cursor>(input.id, cursor.name(), before(time)))
      input.progress = saved->progress;
  }
  return inputs;
}

std::vector<SeriesInput> stored_inputs(const CheckContext& context, const Leaf& leaf, const CursorId& cursor) {
  const std::string cursor_name = cursor.name();
  std::vector<SeriesInput> inputs;
  std::optional<Timestamp> previous_run;
  for (const Series& series : series_of(context, leaf)) {
    if (is_retired(context.ledger, series.id, context.run.until)) continue;
    SeriesInput& input = inputs.emplace_back(SeriesInput{series.tags, series.id});
    if (const auto saved = context.ledger.latest<Cursor>(series.id, cursor_name, before(context.run.time))) {
      input.progress = saved->progress;
      previous_run = std::max(previous_run.value_or(saved->time), saved->time);
    }
  }
  for (SeriesInput& input : inputs) load_candidates(context, leaf, first_unjudged(context, input, previous_run), input);
  std::erase_if(inputs, [](const SeriesInput& input) { return input.candidates.empty(); });
  return inputs;
}

std::vector<SeriesInput> replayed_inputs(const CheckContext& context, const Leaf& leaf, TimeRange range) {
  std::vector<SeriesInput> inputs;
  for (const Series& series : series_of(context, leaf)) {
    SeriesInput input{series.tags, series.id, as_candidates(context.rows().points(series.id, range, k_all))};
    // A window's verdicts are about steps, not points.
    if (leaf.find<WindowTest>() == nullptr) input.absences = replayed_absences(context, leaf, input, range);
    if (!input.candidates.empty() || !input.absences.empty()) inputs.push_back(std::move(input));
  }
  if (!context.check.by.empty() && leaf.find<WindowTest>() == nullptr && !leaf.pattern && !leaf.metric.is("size"))
    add_nights_without_rows(context, inputs);
  return inputs;
}

StoredPoint stored_point(const Suite& suite, const Metric& metric, Timestamp time, const Measurement& measurement) {
  if (measurement.structure.is_null()) return {time, measurement.value};
  const bool may_name_cells = suite.source && suite.source->show_values;
  return {time, measurement.value,
          stored_json(without_private_cells(metric, measurement.structure, suite.pseudonyms.key(), may_name_cells))};
}

}  // namespace tidemark
