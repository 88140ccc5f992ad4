#include "night/run/watch_commit.hpp"

#include <optional>
#include <set>

#include "history/ledger/profiles.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {

void save_watched_night(const WatchChanges& changes, const Suite& suite, Ledger& ledger) {
  const Timestamp time = changes.night.time;
  for (const auto& [metric, series] : changes.points)
    ledger.put_points(ledger.claim(metric, series.tags, suite.claimant(), time), series.points);
  const SeriesId own = ledger.add_series(changes.watch->metric, suite.tags);
  ledger.put(own, StoredNight::sealing(changes.night, suite.pseudonyms.key()));
  if (const std::optional<KeyProfile>& keys = changes.night.profile.keys) {
    ledger.put(own, StoredKeys::sealing(time, *keys, suite.pseudonyms.key()));
  } else {
    ledger.erase(own, StoredKeys{time});
  }
}

}  // namespace tidemark
