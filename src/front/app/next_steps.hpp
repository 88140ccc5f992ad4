#pragma once

#include "front/app/context.hpp"
#include "night/run/run.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

// The commands that a failure's reader is offered, with the run's own options in them. Each is empty if none fits.

struct NextStep {
  std::string occasion{};  ///< Such as "if this is the new normal".
  std::string command{};

  [[nodiscard]] std::string text() const { return command.empty() ? "" : occasion + ": " + command; }
};

/// The mark that accepts the finding.
[[nodiscard]] NextStep step_for(const Suite& suite, const Check& check, const Timeline& timeline,
                                const VerifyOptions& given);
/// The mark that would end all of the incident, or else its acknowledgement.
[[nodiscard]] NextStep step_for(const Run& run, const IncidentView& incident, const VerifyOptions& given);
/// The acknowledgement, where the incident can have one and has none.
[[nodiscard]] NextStep acknowledging(const IncidentView& incident, const RepositoryOptions& where);

}  // namespace tidemark
