#pragma once

#include "config/suite/suite.hpp"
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

  /// An incident of another table that has the same cause. Its failures have been added to the view's.
  struct Follower {
    std::string id;
    std::string dataset;
    std::string summary;
  };
  std::vector<Follower> followers{};

  /// The table in which it was found, or else its suite.
  [[nodiscard]] const std::string& own_dataset() const {
    return tags.contains(k_table_tag) ? tags.at(k_table_tag) : view.suite();
  }
  /// That in which it begins.
  [[nodiscard]] const std::string& dataset() const {
    return view.incident.spread.origin.empty() ? own_dataset() : view.incident.spread.origin;
  }
};

/// The keys of `incident_node`, with the tags and the commands.
[[nodiscard]] Node shown_node(const ShownIncident& incident);

struct IncidentOptions {
  RepositoryOptions where{};
  bool all = false;
  RangeOptions range{};  ///< With it, those that were open at any time within it.

  [[nodiscard]] bool has_past() const { return all || !range.from.empty() || !range.to.empty(); }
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
/// An open incident, with the runs that have it.
struct OpenIncident {
  const SuiteRuns* runs;
  const Incident* incident;
};
/// As `find_runs`, but of all the suite's tables, whichever one the context names.
[[nodiscard]] std::vector<SuiteRuns> runs_of_all_tables(const Ledger& ledger, Context context);
/// The one with that id, and then those of other tables that have the same cause. None if it is not open.
[[nodiscard]] std::vector<OpenIncident> with_same_cause(const std::string& id, const std::vector<SuiteRuns>& all);

[[nodiscard]] ShownIncident shown(IncidentView view, const SuiteRuns& runs, const Context& context,
                                  const RepositoryOptions& where);
[[nodiscard]] Error unknown_incident(const std::string& id, const Context& context, const std::vector<SuiteRuns>& all);

struct AckOptions {
  std::string id{};
  RepositoryOptions where{};
  std::string until{};
  std::string note{};
  bool undo = false;
  std::string by{};
};

/// Returns the incident as it then stands. Throws Error if none that is open has the id, or it is an error.
[[nodiscard]] ShownIncident acknowledge(const AckOptions& options, Timestamp now);

}  // namespace tidemark
