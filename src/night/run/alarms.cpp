#include "night/run/alarms.hpp"

#include <algorithm>
#include <span>

namespace tidemark {

void Alarms::observe(const AlarmKey& key, std::span<const Finding> findings) {
  if (is_quiet_) return;
  const std::string name = record_name(key.check);
  const TimeRange judged{findings.front().time, std::max(until_, findings.back().time)};
  std::vector<AlarmEvent> stored = ledger_.named<AlarmEvent>(key.series.id, name, before(judged.from), 1);
  std::ranges::move(ledger_.named<AlarmEvent>(key.series.id, name, judged), std::back_inserter(stored));

  Alarm alarm;
  auto next = stored.begin();
  const auto observe_at = [&](const Finding& finding, Timestamp time) {
    for (; next != stored.end() && next->time <= time; ++next)
      alarm.resume_from({next->time, next->latest.problem, next->latest.step});
    // An alarm that was raised after this time is not ended by it.
    if (finding.status == Status::learning || (finding.status == Status::pass && next != stored.end())) return;
    if (const auto event = alarm.observe(time, finding.status != Status::pass, finding.restraint))
      store(key, *event, finding);
  };
  for (const Finding& finding : findings) observe_at(finding, finding.time);
  // A point that came late is older than the alarm about its absence, and still ends it.
  if (next != stored.end() && findings.back().status == Status::pass) observe_at(findings.back(), stored.back().time);
}

void Alarms::close(const AlarmKey& key, Timestamp time, const char* why) {
  const Finding sound{.time = time, .message = why};
  observe(key, {&sound, 1});
}

std::string Alarms::incident_of(const AlarmKey& key, Status status) const {
  // The source's alarm is on the run's series, and stands for all the checks.
  const IncidentView* view = key.series.metric.empty() ? incidents_.of_source() : nullptr;
  FailureId id{key.check, Metric::named(key.series.metric).key(), key.series.tags, status == Status::error};
  if (view == nullptr) view = incidents_.of(id);
  // A recovery does not say from what.
  id.is_error = true;
  if (view == nullptr && status == Status::pass) view = incidents_.of(id);
  return view != nullptr ? view->incident.id : "";
}

void Alarms::store(const AlarmKey& key, const Event& event, const Finding& finding) {
  AlarmEvent stored{key.check,
                    event.time,
                    {key.check_name, event.problem, event.step, finding.status, finding.value, finding.message.kept()}};
  if (auto same_time = ledger_.latest<AlarmEvent>(key.series.id, record_name(key.check), {event.time, event.time})) {
    stored.earlier = std::move(same_time->earlier);
    stored.earlier.push_back(same_time->latest);
  }
  ledger_.put(key.series.id, stored);
  raised_.push_back({key.check,
                     {event.time, key.check.suite, {key.series.metric, key.series.tags}, std::move(stored.latest)},
                     incident_of(key, finding.status)});
}

std::vector<RaisedEvent> Alarms::new_events() const {
  std::vector<RaisedEvent> ordered = raised_;
  std::ranges::stable_sort(ordered, {}, [](const RaisedEvent& raised) { return raised.event.time; });
  return ordered;
}

}  // namespace tidemark
