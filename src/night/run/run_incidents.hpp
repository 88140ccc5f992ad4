#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "history/ledger/incidents.hpp"

namespace tidemark {

/// A run's incidents, with the way to them from its findings.
class RunIncidents {
 public:
  RunIncidents() = default;
  /// `earlier` were open before the run, and `seen` are the failures that it found itself.
  RunIncidents(IncidentNight night, const std::vector<Incident>& earlier, const std::set<FailureId>& seen,
               const Ledger& ledger, std::optional<SeriesId> run, Timestamp clock);

  /// For the repository.
  [[nodiscard]] IncidentNight night() const;
  /// The open ones in which this run found a failure, the most urgent first.
  [[nodiscard]] std::vector<const IncidentView*> seen() const;
  [[nodiscard]] std::span<const IncidentView> ended() const { return std::span{views_}.subspan(open_); }

  /// The incident that the failure is in or, if it is over, was in. Null if there is none.
  [[nodiscard]] const IncidentView* of(const FailureId& failure) const;
  /// Likewise for a source that could not be read.
  [[nodiscard]] const IncidentView* of_source() const;
  [[nodiscard]] const IncidentView* with_id(const std::string& id) const;

  void set_spread(const std::string& id, IncidentSpread spread);
  /// It ends the incident's acknowledgement if that was for another segment.
  void set_hotspot(const std::string& id, const Hotspot& hotspot);

 private:
  void end_if_outgrown(IncidentView& view) const;

  IncidentNight night_;  // Its incidents are in `views_`.
  Timestamp clock_;
  std::vector<IncidentView> views_;  // The open ones, and then the ended.
  std::size_t open_ = 0;
  std::set<std::string> seen_;
  std::map<std::string, std::size_t> by_id_;
  std::map<FailureId, std::size_t> by_failure_;
};

}  // namespace tidemark
