#pragma once

#include "front/app/incidents.hpp"

namespace tidemark {

// What every format for people says of an incident. Users' text in it is not yet escaped.

/// "amount in country=FR", or "the whole table".
[[nodiscard]] std::string place_of(const IncidentView& view);
/// Its state, since when and whose: "ongoing since 2026-03-09, owner sales".
[[nodiscard]] std::string standing_of(const ShownIncident& incident);
/// "it begins in orders, and affects payments". Empty where it is of one table alone.
[[nodiscard]] std::string spread_of(const ShownIncident& incident);
/// What became of its acknowledgement, with the note. Empty if it never had one.
[[nodiscard]] std::string acknowledgement_of(const ShownIncident& incident);

}  // namespace tidemark
