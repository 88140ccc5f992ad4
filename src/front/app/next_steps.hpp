#pragma once

#include "front/app/context.hpp"
#include "front/app/incidents.hpp"
#include "night/run/run.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

// The commands that a failure's reader is offered, with the run's own options in them. Each is empty if none fits.

/// The mark that accepts the finding.
[[nodiscard]] NextStep step_for(const Suite& suite, const Check& check, const Timeline& timeline,
                                const VerifyOptions& given);
/// Its answers and, where it is a series that has vanished, first the mark that retires it.
[[nodiscard]] std::vector<NextStep> steps_for(const Run& run, const IncidentView& incident, const VerifyOptions& given);
/// Those that the incident can have and has not: `ack`, and `accept`.
[[nodiscard]] std::vector<NextStep> answers_to(const IncidentView& incident, const RepositoryOptions& where);

}  // namespace tidemark
