#pragma once

#include <optional>

#include "history/ledger/ledger.hpp"
#include "logic/incident/tracking.hpp"

namespace tidemark {

/// Of a run: a suite's incidents after it. Every run has one, so that a red night which is verified late does not seem
/// to go on through the green ones after it.
struct IncidentNight {
  static constexpr const char* k_kind = "incidents";

  std::string suite{};
  Timestamp time{};
  std::optional<Timestamp> given_time{};  ///< That of --at. Nothing for a run that went by the clock.
  IncidentChanges incidents{};
  std::optional<Timestamp> first_ran{};  ///< By the clock. Only of a folder's suite, whose time is its newest file's.
  std::vector<Incident> repaired{};      ///< Those that earlier runs of this period have found and ended.

  /// The suite's own present, by which acknowledgements end: a job that is told its time may be catching up.
  [[nodiscard]] Timestamp clock(Timestamp now) const { return given_time.value_or(now); }

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static IncidentNight decode(const Record& record);
};

/// Of a run. It has no time of its own, so an incident has at most one.
struct StoredAcknowledgement {
  static constexpr const char* k_kind = "ack";

  std::string suite{};
  Acknowledgement acknowledgement{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static StoredAcknowledgement decode(const Record& record);
};

[[nodiscard]] std::optional<Acknowledgement> find_acknowledgement(const Ledger& ledger, std::optional<SeriesId> run,
                                                                  const std::string& suite, const std::string& id);

/// Changes each failure of the suite's open incidents and of their acknowledgements, on all nights.
void amend_failures(Ledger& ledger, SeriesId run, const std::string& suite, const std::function<void(Failure&)>& amend);

/// The night's open incidents, the most urgent first.
[[nodiscard]] std::vector<IncidentView> open_incidents(const Ledger& ledger, std::optional<SeriesId> run,
                                                       const IncidentNight& night, Timestamp now);
/// Those that it ended.
[[nodiscard]] std::vector<IncidentView> ended_incidents(const Ledger& ledger, std::optional<SeriesId> run,
                                                        const IncidentNight& night);

}  // namespace tidemark
