#pragma once

#include <map>

#include "front/app/incidents.hpp"

namespace tidemark {

/// Incidents as people see them: those of several tables that have one cause are one.
struct CauseList {
  std::vector<ShownIncident> incidents{};          ///< The most urgent first.
  std::map<std::string, std::string> shown_ids{};  ///< For the id of each that went in, that of the one that has it.
};

/// Those that were answered, or are in a quiet window, stay apart from the others. One that has ended is left out while
/// its cause goes on.
[[nodiscard]] CauseList gather_by_cause(std::vector<ShownIncident> incidents);

}  // namespace tidemark
