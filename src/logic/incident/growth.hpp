#pragma once

#include "logic/incident/incident.hpp"

namespace tidemark {

/// Whether the incident is now more than what was acknowledged: markedly worse, in another column or segment, or an
/// error.
[[nodiscard]] bool has_outgrown(const Incident& incident, const Acknowledgement& acknowledgement);
/// The same against its own failures on an earlier night.
[[nodiscard]] bool has_outgrown(const Incident& incident, const Failures& known);

}  // namespace tidemark
