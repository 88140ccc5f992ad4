#pragma once

#include <span>

#include "front/app/incidents.hpp"
#include "night/run/run.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// Those in which the run found failures, and those that it ended.
[[nodiscard]] std::vector<ShownIncident> shown_incidents(const Run& run, const VerifyOptions& options);

struct CommittedRun {
  const Run* run;
  std::vector<RaisedEvent> raised;
};

/// Puts the events of one source's tables into the outbox. Those of one cause go into one letter, of the table that
/// tells of it.
void queue_events(std::span<const CommittedRun> runs, const VerifyOptions& options, Ledger& ledger);

}  // namespace tidemark
