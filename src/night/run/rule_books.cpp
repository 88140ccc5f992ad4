#include "night/run/rule_books.hpp"

#include <algorithm>

#include "history/ledger/profiles.hpp"
#include "history/ledger/roster.hpp"
#include "history/ledger/suite_key.hpp"

namespace tidemark {
namespace {

CarriedRules last_book(const Ledger& ledger, const Suite& suite, const std::string& metric, Timestamp time) {
  const std::optional<SeriesId> series = ledger.rows().series_id(Metric::named(metric), suite.tags);
  const std::optional<DigestKey> key = find_key(ledger, suite.name);
  if (!series || !key) return {};
  std::vector<StoredPoint> nights = ledger.rows().points(*series, before(time), suite.schedule().periods_remembered());
  std::ranges::reverse(nights);
  for (const StoredPoint& point : nights) {
    std::optional<StoredNight> stored =
        ledger.latest<StoredNight>(series, StoredNight::k_name, {point.time, point.time});
    if (!stored || stored->night.profile.table.rows == 0) continue;
    Profile profile = std::move(*stored).opened(Pseudonyms{*key}).profile;
    return {std::move(profile.table.rules), std::move(profile.breaches)};
  }
  return {};
}

}  // namespace

RuleBooks load_rule_books(History& history, const Suite& suite, Timestamp time) {
  const std::lock_guard lock{history.mutex()};
  RuleBooks books;
  const auto is_watch = [](const Check& check) { return check.watch() != nullptr; };
  if (std::ranges::none_of(suite.checks, is_watch) || !history.exists()) return books;
  const Transaction reading{history.existing(), Access::read};
  const Ledger ledger{history.existing()};
  const Tags watches = ledger.latest<Roster>(ledger.run_series(suite.tags), suite.name).value_or(Roster{}).watches;
  for (const Check& check : suite.checks) {
    if (!is_watch(check)) continue;
    if (const auto own = watches.find(check.id.key); own != watches.end()) {
      books[check.id.key] = last_book(ledger, suite, own->second, time);
      continue;
    }
    // It may be the heir of any, which is decided later. A rule that its own nights lack judges nothing.
    RuleBook& book = books[check.id.key].of_rows;
    for (const auto& [key, metric] : watches)
      std::ranges::move(last_book(ledger, suite, metric, time).of_rows, std::back_inserter(book));
  }
  return books;
}

}  // namespace tidemark
