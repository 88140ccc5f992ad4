#pragma once

#include <optional>

#include "base/time.hpp"
#include "logic/incident/causes.hpp"

namespace tidemark {

/// Where a search of the rows found most of a fault. It is a segment or a file.
struct Hotspot {
  Tags segment{};
  std::string file{};
  bool is_all = true;  ///< No other row is at fault.

  /// "all in country=FR".
  [[nodiscard]] std::string words() const;
};

/// An incident's place among the tables of its source.
struct IncidentSpread {
  std::string origin{};   ///< The table in which it begins. Empty for a suite of one table.
  std::string cause{};    ///< The id of the incident in another table that it follows from, if any.
  Names affected{};       ///< The tables and exposures below the origin.
  std::size_t depth = 0;  ///< Of its own table, as Lineage has it.
  std::string owner{};    ///< Of the origin, where that is another table.
};

/// The failures of one suite that have one cause, and go on from night to night.
struct Incident {
  std::string id{};
  Timestamp since{};
  Timestamp new_at{};           ///< The run that opened it, or in which it last grew markedly.
  Status worst = Status::warn;  ///< Of all its nights.
  Failures failures{};          ///< At least one.
  std::optional<Hotspot> hotspot{};
  /// The `given` of an acknowledgement that it has outgrown, which stays ended if the fault shrinks again.
  std::optional<Timestamp> outgrown{};

  bool has_settled = false;  ///< It has ended, since its shift became the new normal.

  IncidentSpread spread{};
  /// By the clock. A run before then is a retry of the one that found it, though it be for a later time.
  Timestamp new_until = Timestamp::min();

  /// The same for all that have one cause.
  [[nodiscard]] const std::string& first_id() const { return spread.cause.empty() ? id : spread.cause; }
  [[nodiscard]] Status status() const;
  /// Whether a new normal could end any of its failures, and whether it could end all.
  [[nodiscard]] bool can_be_accepted() const;
  [[nodiscard]] bool is_all_by_history() const;
};

/// What someone says of an incident.
enum class Answer {
  known,  ///< It is a fault, which stops nothing for a while.
  meant,  ///< It is the new normal.
  once    ///< Its nights were fine, and are no new normal.
};

/// Someone's word on an incident, as it was then.
struct Acknowledgement {
  std::string incident{};
  Timestamp given{};
  Timestamp until{};
  std::string note{};
  Failures failures{};
  std::optional<Hotspot> hotspot{};
  Answer answer = Answer::known;
  std::string by{};
};

enum class IncidentState { fresh, ongoing, acknowledged, accepted, settled, resolved };

/// As users read it: a fresh one is "new".
[[nodiscard]] const char* state_name(IncidentState state);

/// An incident as it stands at one run, with all that is said of it.
struct IncidentView {
  Incident incident{};
  Extent extent{};
  IncidentState state = IncidentState::fresh;
  std::optional<Acknowledgement> acknowledgement{};  ///< Also one that has ended.
  std::optional<Timestamp> resolved{};

  [[nodiscard]] const Failure& lead() const { return incident.failures.at(extent.lead); }
  [[nodiscard]] const std::string& suite() const { return lead().id.check.suite; }
  /// It sets no exit code and sends nothing.
  [[nodiscard]] bool is_answered() const { return state >= IncidentState::acknowledged; }
  /// By the checks or else by the search.
  [[nodiscard]] Tags segment() const;
  /// Its origin's, or else the first that its checks have. Empty if none has one.
  [[nodiscard]] std::string owner() const;
  /// What is wrong and where, in one line.
  [[nodiscard]] std::string summary() const;
};

/// `time` is the run's, and `clock` what an acknowledgement's end is compared with.
[[nodiscard]] IncidentView view_of(Incident incident, std::optional<Acknowledgement> acknowledgement, Timestamp time,
                                   Timestamp clock);

/// Of one that the night at `time` has ended.
[[nodiscard]] IncidentView view_of_ended(Incident incident, std::optional<Acknowledgement> acknowledgement,
                                         Timestamp time);

/// Lowest for the new ones. Within a state it goes by status, then by which is further upstream, and then by which is
/// younger.
[[nodiscard]] std::tuple<IncidentState, int, std::size_t, std::int64_t> urgency_rank(const IncidentView& view);

/// As it may be sent.
[[nodiscard]] IncidentView without_private_cells(IncidentView view);

/// As JSON output and webhooks have it.
[[nodiscard]] Node incident_node(const IncidentView& view);

}  // namespace tidemark
