#include "history/ledger/acceptance.hpp"

#include <algorithm>

namespace tidemark {
namespace {

std::optional<SeriesId> series_of_failure(const Failure& failure, const Ledger& ledger) {
  return ledger.rows().series_id(Metric::named(failure.id.metric), failure.id.tags);
}

/// Oldest first: those of the incident on which its check failed.
std::vector<Timestamp> failed_nights(const Failure& failure, SeriesId series, TimeRange range, const Ledger& ledger) {
  std::vector<Timestamp> nights;
  for (const StoredVerdict& verdict : ledger.rows().verdicts(series, range)) {
    if (verdict.check == failure.id.check && is_failure(verdict.status)) nights.push_back(verdict.time);
  }
  return nights;
}

}  // namespace

Acknowledgement accept_incident(Ledger& ledger, SeriesId run, const IncidentNight& night, const Incident& incident,
                                Acknowledgement word) {
  if (const auto earlier = ledger.latest<StoredAcknowledgement>(run, record_name(night.suite, incident.id)))
    withdraw_acceptance(ledger, run, *earlier);
  for (const Failure& failure : incident.failures) {
    const std::optional<SeriesId> series = series_of_failure(failure, ledger);
    if (!failure.by_history || !series) continue;
    const std::vector<Timestamp> nights = failed_nights(failure, *series, {.from = incident.since}, ledger);
    if (word.answer == Answer::once) {
      for (const Timestamp time : nights)
        ledger.put(*series, Mark{.kind = MarkKind::exclude, .time = time, .incident = incident.id});
    } else if (!nights.empty()) {
      ledger.put(*series, Mark{MarkKind::baseline, std::min(nights[0], failure.since),
                               std::max(nights.back(), night.time), incident.id});
    }
  }
  word.incident = incident.id;
  word.until = night.time;
  word.failures = incident.failures;
  word.hotspot = incident.hotspot;
  ledger.put(run, StoredAcknowledgement{night.suite, word});
  return word;
}

void withdraw_acceptance(Ledger& ledger, SeriesId run, const StoredAcknowledgement& accepted) {
  for (const Failure& failure : accepted.acknowledgement.failures) {
    const std::optional<SeriesId> series = series_of_failure(failure, ledger);
    for (const Mark& mark : ledger.all<Mark>(series)) {
      if (series && mark.incident == accepted.acknowledgement.incident) ledger.erase(*series, mark);
    }
  }
  ledger.erase(run, accepted);
}

}  // namespace tidemark
