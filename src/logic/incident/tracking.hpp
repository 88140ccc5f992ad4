#pragma once

#include "logic/incident/incident.hpp"

namespace tidemark {

/// What one run has to say of a suite's incidents.
struct Sighting {
  Timestamp time{};
  Failures failures{};  ///< Of the checks that ran.
  /// The incidents as they last stood, each with only the failures that this run could not look at. Those go on.
  std::vector<Incident> unchecked{};
};

struct IncidentChanges {
  std::vector<Incident> open{};
  std::vector<Incident> ended{};  ///< As they stood on their last night.
};

/// A pure function of the run and of the incidents that were open before its period, so that a re-run gives the same
/// ids. A failure in another column or segment than an open incident's is a new one.
[[nodiscard]] IncidentChanges track_incidents(const std::vector<Incident>& earlier, Sighting sighting);

}  // namespace tidemark
