#pragma once

#include <span>
#include <string>

#include "judge/check_context.hpp"
#include "repository/history.hpp"

namespace tidemark {

/// Whose alarm it is.
struct AlarmKey {
  std::string suite;
  std::string check;
  Series series;
};

/// Carries the stored alarm on through `findings`, and stores the events that follow. Returns those that were not
/// stored before, in the form of `list_events`, so that a re-run has nothing to send. Stored events after `until` are
/// left alone.
[[nodiscard]] Node::List raise_events(Store& store, const AlarmKey& key, std::span<const Finding> findings,
                                      Timestamp until);

/// The stored events, oldest first: {time, suite, check, metric, tags, status, step, check_status, value, message}.
[[nodiscard]] Node::List list_events(Store& store, const HistoryQuery& query);

}  // namespace tidemark
