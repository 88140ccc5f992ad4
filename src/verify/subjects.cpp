#include "verify/subjects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/json.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/records.hpp"
#include "verify/marks.hpp"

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
std::optional<Duration> gap_allowed_elsewhere(const Suite& suite, const Test& test) {
  for (const Check& check : suite.checks) {
    for (const Test* other : check.test.leaves()) {
      if (other->max_age && other->metric.key() == test.metric.key()) return other->max_age;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string why_overdue(const Scene& scene, const Test& test, Timestamp newest, bool has_news) {
  const Suite& suite = scene.suite;
  std::optional<Duration> limit = test.max_age ? test.max_age : suite.max_age;
  if (!limit && !has_news) limit = gap_allowed_elsewhere(suite, test);
  if (limit ? suite.zone.add(newest, *limit) >= scene.run.clock : has_news) return {};
  const std::string age = fmt::format("the newest point, of {}, is {} old", suite.zone.brief(newest),
                                      format_duration(scene.run.clock - newest));
  return limit ? fmt::format("{}, and max_age is {}", age, format_duration(limit->nominal()))
               : "no new point: " + age + "; set max_age to allow a gap";
}

Tags segment_tags(const Suite& suite, const Names& by, const Names& segment) {
  Tags tags = suite.tags;
  for (std::size_t i = 0; i < by.size(); ++i) tags[by[i]] = segment[i];
  return tags;
}

std::vector<Series> series_of(const Scene& scene, const Test& test) {
  std::vector<Series> found = scene.store.find_series(&test.metric, scene.suite.tags);
  std::erase_if(found, [&](const Series& series) {
    if (test.window && !test.window->admits(series.tags)) return true;
    return scene.suite.measures(test) && !is_segment(series.tags, scene.suite.tags, scene.check.by);
  });
  return found;
}

std::vector<Subject> measured_subjects(const Scene& scene, const Test& test, const Measured& measured,
                                       const std::string& cursor_name) {
  const Timestamp time = scene.run.time;
  std::map<Tags, Measurement> values;
  for (const auto& [group, measurement] : measured.groups)
    values[segment_tags(scene.suite, scene.check.by, group.segment)] = measurement;
  if (scene.check.by.empty()) {
    values.try_emplace(scene.suite.tags, measured.of_no_rows);
  } else {
    for (const Series& known : series_of(scene, test)) {
      if (values.contains(known.tags) || is_retired(scene.store, known.id, time)) continue;
      if (!scene.store.points(known.id, before(time), 1).empty()) {
        values.emplace(known.tags, measured.of_no_rows);
      }
    }
    // No rows at all make no segments, and a check that judged nothing must not pass.
    if (values.empty()) values.emplace(scene.suite.tags, Measurement::undefined(k_no_rows));
  }
  std::vector<Subject> subjects;
  for (const auto& [tags, measurement] : values) {
    if (test.window && !test.window->admits(tags)) continue;
    Subject& subject =
        subjects.emplace_back(Subject{tags, scene.store.series_id(test.metric, tags), {{time, measurement}}});
    if (subject.id && test.window)
      subject.cursor = latest_record(scene.store, *subject.id, kind::k_cursor, cursor_name, before(time));
  }
  return subjects;
}

std::vector<Subject> stored_subjects(const Scene& scene, const Test& test, const std::string& cursor_name) {
  const Timestamp until = scene.run.until;
  std::vector<Subject> subjects;
  std::optional<Timestamp> previous_run;
  for (const Series& series : series_of(scene, test)) {
    if (is_retired(scene.store, series.id, until)) continue;
    Subject& subject = subjects.emplace_back(Subject{series.tags, series.id});
    for (const Record& cursor :
         scene.store.records(series.id, kind::k_cursor, cursor_name, before(scene.run.time), 1)) {
      subject.cursor = parse_json(cursor.body);
      previous_run = std::max(previous_run.value_or(cursor.time), cursor.time);
    }
  }
  for (Subject& subject : subjects) {
    const SeriesId id = subject.id.value();
    // The cursor is the newest point judged, not the time of the run, so that a point which arrives late is not missed.
    const Node& through = subject.cursor["through"];
    std::optional<Timestamp> from;
    if (through.is_number()) {
      from = from_millis(through.number()) + k_instant;
    } else if (scene.suite.span) {
      from = std::min(scene.suite.zone.add(until, *scene.suite.span, -1), previous_run.value_or(until));
    } else if (previous_run && !scene.store.points(id, {*previous_run, until}, 1).empty()) {
      from = previous_run;  // The series is new, but the check is not.
    }
    std::vector<StoredPoint> points = scene.store.points(id, from ? before(*from) : TimeRange{.to = until}, 1);
    if (from) {
      subject.already_judged = points.size();
      for (StoredPoint& point : scene.store.points(id, {*from, until}, k_all)) points.push_back(std::move(point));
    }
    subject.candidates = as_candidates(points);
    if (!points.empty())
      subject.overdue = why_overdue(scene, test, points.back().time, subject.already_judged < points.size());
  }
  std::erase_if(subjects, [](const Subject& subject) { return subject.candidates.empty(); });
  return subjects;
}

std::vector<Subject> replayed_subjects(const Scene& scene, const Test& test, TimeRange range) {
  std::vector<Subject> subjects;
  for (const Series& series : series_of(scene, test)) {
    std::map<Timestamp, Candidate> nights;
    for (const Candidate& candidate : as_candidates(scene.store.points(series.id, range, k_all)))
      nights.emplace(candidate.time, candidate);
    // A night without a value left only its verdict. A window's verdicts, though, are about steps and not points.
    for (const StoredVerdict& verdict :
         test.window ? std::vector<StoredVerdict>{} : scene.store.verdicts(series.id, range)) {
      if (!is_failure(verdict.status) || verdict.suite != scene.suite.name || verdict.check != scene.check.name)
        continue;
      nights.emplace(
          verdict.time,
          Candidate{verdict.time, Measurement::undefined(replace_all(verdict.message, k_no_value_lead, ""))});
    }
    if (nights.empty()) continue;
    Subject& subject = subjects.emplace_back(Subject{series.tags, series.id});
    for (auto& [time, candidate] : nights) subject.candidates.push_back(std::move(candidate));
  }
  return subjects;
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

SeriesId save_measurements(Store& store, const Suite& suite, const Metric& metric, const Subject& subject) {
  const SeriesId id = store.add_series(metric, subject.tags);
  if (store.records(id, kind::k_owner, suite.name, {}, 1).empty()) {
    require_unowned(store, suite, id, {metric.text(), subject.tags});
    store.put_record(id, {kind::k_owner, suite.name, subject.candidates[0].time});
  }
  for (const auto& [time, measurement] : subject.candidates) {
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
