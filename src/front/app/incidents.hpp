#pragma once

#include "front/app/context.hpp"
#include "history/ledger/ledger.hpp"
#include "logic/incident/incident.hpp"

namespace tidemark {

/// An incident, with what its reader needs beside it.
struct ShownIncident {
  IncidentView view{};
  Zone zone{};
  Tags tags{};             ///< Of its suite's run.
  std::string occasion{};  ///< For the command, such as "if it is known".
  std::string command{};   ///< Empty if none fits.
};

/// The keys of `incident_node`, with the tags and the command.
[[nodiscard]] Node shown_node(const ShownIncident& incident);

struct IncidentOptions {
  RepositoryOptions where{};
  bool all = false;
};

struct IncidentList {
  std::vector<ShownIncident> incidents{};  ///< The most urgent first, and of the resolved ones the latest.
  Names notices{};
};

/// Those of the suite or, without one, of all suites, as their newest runs left them.
[[nodiscard]] IncidentList list_incidents(const IncidentOptions& options, Timestamp now);
/// The same in an open repository, as of the newest runs up to `until`.
[[nodiscard]] IncidentList stored_incidents(const Ledger& ledger, const Context& context,
                                            const IncidentOptions& options, Timestamp until = Timestamp::max());

void sort_by_urgency(std::vector<ShownIncident>& incidents);

struct AckOptions {
  std::string id{};
  RepositoryOptions where{};
  std::string until{};
  std::string note{};
  bool undo = false;
};

/// Returns the incident as it then stands. Throws Error if none that is open has the id, or it is an error.
[[nodiscard]] ShownIncident acknowledge(const AckOptions& options, Timestamp now);

}  // namespace tidemark
