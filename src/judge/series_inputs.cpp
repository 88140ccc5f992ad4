#include "judge/series_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/json.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/marks.hpp"
#include "repository/records.hpp"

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

}  // namespace

std::vector<Finding> why_overdue(const CheckContext& context, const Leaf& leaf, Timestamp newest, bool has_news) {
  const Suite& suite = context.suite;
  const auto* own = leaf.find<MaxAgeTest>();
  std::optional<Duration> limit = own != nullptr ? own->limit : suite.max_age;
  if (!limit && !has_news) limit = gap_allowed_elsewhere(suite, leaf);
  if (limit ? suite.zone.add(newest, *limit) >= context.run.clock : has_news) return {};
  const std::string age = fmt::format("the newest point, of {}, is {} old", suite.zone.brief(newest),
                                      format_duration(context.run.clock - newest));
  return {
      {.time = leaf.find<WindowTest>() != nullptr ? context.run.until : std::max(context.run.time, newest + k_instant),
       .status = Status::fail,
       .reason = Reason::overdue,
       .message = limit ? fmt::format("{}, and max_age is {}", age, format_duration(limit->nominal()))
                        : "no new point: " + age + "; set max_age to allow a gap"}};
}

Tags segment_tags(const Suite& suite, const Names& by, const Names& segment) {
  Tags tags = suite.tags;
  for (std::size_t i = 0; i < by.size(); ++i) tags[by[i]] = segment[i];
  return tags;
}

std::vector<Series> series_of(const CheckContext& context, const Leaf& leaf) {
  std::vector<Series> found = context.store.find_series(&leaf.metric, context.suite.tags);
  std::erase_if(found, [&](const Series& series) {
    if (!leaf.admits(series.tags)) return true;
    return context.suite.measures(leaf) && !is_segment(series.tags, context.suite.tags, context.check.by);
  });
  return found;
}

std::vector<SeriesInput> measured_inputs(const CheckContext& context, const Leaf& leaf, const Measured& measured,
                                         const std::string& cursor_name) {
  const Timestamp time = context.run.time;
  std::map<Tags, Measurement> values;
  for (const auto& [group, measurement] : measured.groups)
    values[segment_tags(context.suite, context.check.by, group.segment)] = measurement;
  if (context.check.by.empty()) {
    values.try_emplace(context.suite.tags, measured.of_no_rows);
  } else {
    for (const Series& known : series_of(context, leaf)) {
      if (values.contains(known.tags) || is_retired(context.store, known.id, time)) continue;
      if (!context.store.points(known.id, before(time), 1).empty()) {
        values.emplace(known.tags, measured.of_no_rows);
      }
    }
    // No rows at all make no segments, and a check that judged nothing must not pass.
    if (values.empty()) values.emplace(context.suite.tags, Measurement::undefined(k_no_rows));
  }
  std::vector<SeriesInput> inputs;
  for (const auto& [tags, measurement] : values) {
    if (!leaf.admits(tags)) continue;
    SeriesInput& input =
        inputs.emplace_back(SeriesInput{tags, context.store.series_id(leaf.metric, tags), {{time, measurement}}});
    if (input.id && leaf.find<WindowTest>() != nullptr)
      input.progress =
          Progress::from_node(latest_record(context.store, *input.id, kind::k_cursor, cursor_name, before(time)));
  }
  return inputs;
}

std::vector<SeriesInput> stored_inputs(const CheckContext& context, const Leaf& leaf, const std::string& cursor_name) {
  const Timestamp until = context.run.until;
  std::vector<SeriesInput> inputs;
  std::optional<Timestamp> previous_run;
  for (const Series& series : series_of(context, leaf)) {
    if (is_retired(context.store, series.id, until)) continue;
    SeriesInput& input = inputs.emplace_back(SeriesInput{series.tags, series.id});
    for (const Record& cursor :
         context.store.records(series.id, kind::k_cursor, cursor_name, before(context.run.time), 1)) {
      input.progress = Progress::from_node(parse_json(cursor.body));
      previous_run = std::max(previous_run.value_or(cursor.time), cursor.time);
    }
  }
  for (SeriesInput& input : inputs) {
    const SeriesId id = input.id.value();
    std::optional<Timestamp> from;
    if (input.progress.through) {
      from = *input.progress.through + k_instant;
    } else if (context.suite.span) {
      from = std::min(context.suite.zone.add(until, *context.suite.span, -1), previous_run.value_or(until));
    } else if (previous_run && !context.store.points(id, {*previous_run, until}, 1).empty()) {
      from = previous_run;  // The series is new, but the check is not.
    }
    std::vector<StoredPoint> points = context.store.points(id, from ? before(*from) : TimeRange{.to = until}, 1);
    if (from) {
      input.already_judged = points.size();
      for (StoredPoint& point : context.store.points(id, {*from, until}, k_all)) points.push_back(std::move(point));
    }
    input.candidates = as_candidates(points);
    if (!points.empty())
      input.absences = why_overdue(context, leaf, points.back().time, input.already_judged < points.size());
  }
  std::erase_if(inputs, [](const SeriesInput& input) { return input.candidates.empty(); });
  return inputs;
}

std::vector<SeriesInput> replayed_inputs(const CheckContext& context, const Leaf& leaf, TimeRange range) {
  std::vector<SeriesInput> inputs;
  for (const Series& series : series_of(context, leaf)) {
    std::map<Timestamp, Candidate> nights;
    for (const Candidate& candidate : as_candidates(context.store.points(series.id, range, k_all)))
      nights.emplace(candidate.time, candidate);
    // A night without a value left only its verdict. A window's verdicts, though, are about steps and not points.
    for (const StoredVerdict& verdict :
         leaf.find<WindowTest>() != nullptr ? std::vector<StoredVerdict>{} : context.store.verdicts(series.id, range)) {
      if (!is_failure(verdict.status) || verdict.suite != context.suite.name || verdict.check != context.check.name)
        continue;
      nights.emplace(verdict.time,
                     Candidate{verdict.time, Measurement::undefined(replace_all(verdict.message, "no value: ", ""))});
    }
    if (nights.empty()) continue;
    SeriesInput& input = inputs.emplace_back(SeriesInput{series.tags, series.id});
    for (auto& [time, candidate] : nights) input.candidates.push_back(std::move(candidate));
  }
  return inputs;
}

void require_unowned(Store& store, const Suite& suite, SeriesId id, const SeriesKey& series) {
  for (const Record& owner : store.records(id, kind::k_owner, {}, {}, k_all)) {
    if (owner.name == suite.name) continue;
    throw UsageError{
        {suite.file},
        fmt::format("the suite {} already measures {}, and {} would overwrite it", excerpt(owner.name),
                    format_series(series), excerpt(suite.name)),
        fmt::format(
            "if this is another table, add a key such as 'dataset: {}'; if the suite was renamed, add 'name: {}'",
            suite.name, owner.name)};
  }
}

SeriesId save_measurements(Store& store, const Suite& suite, const Metric& metric, const SeriesInput& input) {
  const SeriesId id = store.add_series(metric, input.tags);
  if (store.records(id, kind::k_owner, suite.name, {}, 1).empty()) {
    require_unowned(store, suite, id, {metric.text(), input.tags});
    store.put_record(id, {kind::k_owner, suite.name, input.candidates[0].time});
  }
  for (const auto& [time, measurement] : input.candidates) {
    const StoredPoint point{time, measurement.value,
                            measurement.structure.is_null() ? "" : stored_json(measurement.structure)};
    if (measurement.defined()) {
      store.put_points(id, {&point, 1});
    } else {
      store.erase_points(id, {time, time});
    }
  }
  return id;
}

}  // namespace tidemark
