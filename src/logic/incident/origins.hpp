#pragma once

#include <span>

#include "logic/incident/incident.hpp"
#include "logic/incident/lineage.hpp"

namespace tidemark {

/// What one night has found in one of a source's tables.
struct TableNight {
  std::string table{};
  const TableFacts* facts = nullptr;
  std::vector<const Incident*> fresh{};  ///< The incidents that are new in it.
  std::set<std::string> totals_in{};     ///< The parents that have a total of its rows.
};

/// For each fresh incident, by its id: where it begins, and which other it follows from. Only incidents that are new
/// together are linked, so that an old one hides nothing.
[[nodiscard]] std::map<std::string, IncidentSpread> trace_origins(std::span<const TableNight> tables,
                                                                  const Lineage& lineage);

}  // namespace tidemark
