#pragma once

#include "front/app/incidents.hpp"
#include "front/report/output.hpp"

namespace tidemark {

/// For a terminal: the line that opens an incident, with its state, id, place, age and owner.
[[nodiscard]] std::string incident_heading(const ShownIncident& incident, bool names_suite, bool colour);
/// The lines that close it: its description, its acknowledgement and its command.
[[nodiscard]] std::string incident_footing(const ShownIncident& incident);
/// One line below a heading. Nothing for an empty text.
[[nodiscard]] std::string indented(const std::string& text);

[[nodiscard]] Output incidents_output(IncidentList list, const IncidentOptions& asked);
[[nodiscard]] Output ack_output(const ShownIncident& incident);

}  // namespace tidemark
