#pragma once

#include "history/ledger/incidents.hpp"

namespace tidemark {

/// Marks the nights of those of the incident's failures that history decided, and stores that it was accepted. `night`
/// is the newest, on which it is open. The answer is `meant` or `once`.
[[nodiscard]] Acknowledgement accept_incident(Ledger& ledger, SeriesId run, const IncidentNight& night,
                                              const Incident& incident, Acknowledgement word);

/// Takes that back, with its marks.
void withdraw_acceptance(Ledger& ledger, SeriesId run, const StoredAcknowledgement& accepted);

}  // namespace tidemark
