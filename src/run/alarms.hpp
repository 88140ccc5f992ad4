#pragma once

#include <span>

#include "repository/events.hpp"
#include "rule/finding.hpp"

namespace tidemark {

/// Whose alarm it is.
struct AlarmKey {
  CheckId check;
  std::string check_name;
  Series series;
};

/// Carries stored alarms on through a run's findings, and stores the events that follow.
class Alarms {
 public:
  /// Stored events after `until` are left alone.
  Alarms(Ledger& ledger, Timestamp until) : ledger_{ledger}, until_{until} {}

  /// `findings` are oldest first, and at least one.
  void observe(const AlarmKey& key, std::span<const Finding> findings);
  /// Ends the alarm, if it is open at that time.
  void close(const AlarmKey& key, Timestamp time, const char* why);

  /// Oldest first. Only those that were not stored before, so that a re-run has nothing to send.
  [[nodiscard]] Node::List new_events() const;

 private:
  void store(const AlarmKey& key, const Event& event, const Finding& finding);

  Ledger& ledger_;
  Timestamp until_;
  std::vector<ListedEvent> raised_;
};

}  // namespace tidemark
