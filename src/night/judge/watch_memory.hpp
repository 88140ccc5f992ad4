#pragma once

#include <map>
#include <optional>

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"
#include "logic/watch/learnt.hpp"

namespace tidemark {

/// Judges one night of a watch after another, and reads each stored night only once for all of them.
class WatchMemory {
 public:
  WatchMemory(const Ledger& ledger, const Suite& suite, const Check& check);

  /// By the stored nights before it. Sets the night's faults and changes.
  [[nodiscard]] WatchVerdict judge(WatchedNight& night);
  /// Later nights are judged by this one, in place of what is stored for its time. It must be stored too.
  void remember(WatchedNight night);

  /// Whether no file has come on such a day.
  [[nodiscard]] bool expects_no_file(Timestamp time);
  /// From all the stored nights.
  [[nodiscard]] Learnt learnt();

  /// Oldest first.
  [[nodiscard]] std::vector<Timestamp> stored_times(TimeRange range, std::size_t last = k_all) const;
  /// With its keys. Nothing if there is none.
  [[nodiscard]] std::optional<WatchedNight> stored_night(Timestamp time) const;

 private:
  [[nodiscard]] std::optional<SeriesId> series() const;
  [[nodiscard]] std::optional<WatchedNight> read_night(Timestamp time) const;
  [[nodiscard]] std::optional<KeyProfile> read_keys(Timestamp time) const;
  /// Null if none is stored.
  [[nodiscard]] WatchedNight* recall(Timestamp time);
  /// Oldest first: the period just before, and the nights that `tonight` is judged by.
  [[nodiscard]] std::vector<const WatchedNight*> recall_before(Timestamp tonight);

  const Ledger& ledger_;
  const Suite& suite_;
  const Watch& watch_;
  Schedule schedule_;
  WatchMarks marks_;
  std::map<Timestamp, WatchedNight> nights_;
};

}  // namespace tidemark
