#pragma once

#include <span>

#include "history/ledger/events.hpp"
#include "logic/model/finding.hpp"
#include "night/run/run_incidents.hpp"

namespace tidemark {

constexpr const char* k_evaluated_again = "it can be evaluated again";

/// Whose alarm it is.
struct AlarmKey {
  CheckId check;
  std::string check_name;
  Series series;
};

struct RaisedEvent {
  CheckId check;
  ListedEvent event;
  std::string incident;  ///< Its id. Empty if the failure was in none.
};

/// Carries stored alarms on through a run's findings, and stores the events that follow.
class Alarms {
 public:
  /// Stored events after `until` are left alone. While it is quiet, no alarm begins, goes on or ends.
  Alarms(Ledger& ledger, Timestamp until, const RunIncidents& incidents, bool is_quiet)
      : ledger_{ledger}, until_{until}, incidents_{incidents}, is_quiet_{is_quiet} {}

  /// `findings` are oldest first, and at least one.
  void observe(const AlarmKey& key, std::span<const Finding> findings);
  /// Ends the alarm, if it is open at that time.
  void close(const AlarmKey& key, Timestamp time, const char* why);

  /// Oldest first. Only those that were not stored before, so that a re-run has nothing to send.
  [[nodiscard]] std::vector<RaisedEvent> new_events() const;

 private:
  [[nodiscard]] std::string incident_of(const AlarmKey& key, Status status) const;
  void store(const AlarmKey& key, const Event& event, const Finding& finding);

  Ledger& ledger_;
  Timestamp until_;
  const RunIncidents& incidents_;
  bool is_quiet_;
  std::vector<RaisedEvent> raised_;
};

}  // namespace tidemark
