#pragma once

#include "front/app/context.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/ledger.hpp"
#include "logic/incident/incident.hpp"

namespace tidemark {

/// A command that a failure's reader is offered.
struct NextStep {
  std::string name{};      ///< Such as "ack".
  std::string occasion{};  ///< Such as "if it is meant".
  std::string command{};

  [[nodiscard]] std::string text() const { return command.empty() ? "" : occasion + ": " + command; }
};

/// An incident, with what its reader needs beside it.
struct ShownIncident {
  IncidentView view{};
  Zone zone{};
  Tags tags{};  ///< Of its suite's run.
  std::vector<NextStep> steps{};
  bool is_quiet = false;  ///< Its run is in a quiet window.
};

/// The keys of `incident_node`, with the tags and the commands.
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

/// One suite with one set of tags, which has incidents of its own.
struct SuiteRuns {
  Series series;
  IncidentNight newest;
};

/// Those that the context names, as of their newest runs up to `until`.
[[nodiscard]] std::vector<SuiteRuns> find_runs(const Ledger& ledger, const Context& context,
                                               Timestamp until = Timestamp::max());
[[nodiscard]] ShownIncident shown(IncidentView view, const SuiteRuns& runs, const Context& context,
                                  const RepositoryOptions& where);
[[nodiscard]] Error unknown_incident(const std::string& id, const Context& context, const std::vector<SuiteRuns>& all);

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
