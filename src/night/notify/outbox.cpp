#include "night/notify/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/json.hpp"
#include "base/secrets.hpp"
#include "history/store/retrying.hpp"
#include "night/notify/payload.hpp"
#include "night/notify/webhook.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_events_per_letter = 500;
// Longer than the slowest delivery. It is how long a letter waits after its sender was killed in mid-flight.
constexpr Millis k_lease = std::chrono::minutes{10};

Node::List named_by(std::span<const Node> events, const Node::List& incidents) {
  std::set<std::string> ids;
  for (const Node& event : events) {
    if (event["incident"].is_text()) ids.insert(event["incident"].text());
  }
  Node::List named;
  std::ranges::copy_if(incidents, std::back_inserter(named),
                       [&](const Node& one) { return ids.contains(one["id"].text()); });
  return named;
}

/// A chat gets a letter for each of the most urgent incidents, and one for the rest. A program gets them in batches.
std::vector<Node::List> bundles_for(const Target& target, Node::List events, const Node::List& incidents) {
  constexpr std::size_t k_most_messages = 10;
  std::vector<Node::List> bundles;
  if (target.format != PayloadFormat::slack && target.format != PayloadFormat::teams) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (i % k_events_per_letter == 0) bundles.emplace_back();
      bundles.back().push_back(std::move(events[i]));
    }
    return bundles;
  }
  for (const Node& incident : named_by(events, incidents)) {
    if (bundles.size() == k_most_messages) break;
    const auto own = std::stable_partition(events.begin(), events.end(),
                                           [&](const Node& event) { return event["incident"] != incident["id"]; });
    if (own != events.end()) bundles.emplace_back(own, events.end());
    events.erase(own, events.end());
  }
  if (!events.empty()) bundles.push_back(std::move(events));
  return bundles;
}

/// Sends one sender's letters to one target.
class Courier {
 public:
  Courier(Store& store, const Sender& sender, const Target& target)
      : store_{store}, ledger_{store}, sender_{sender}, target_{target} {}

  /// Returns why it stopped, if a letter could not be delivered.
  std::string deliver(Names& notices) {
    Timestamp after = Timestamp::min();
    while (std::optional<Letter> letter = claim(after)) {
      after = letter->queued;
      const Receipt receipt = send(*letter);
      receipt.failure.empty() ? note_delivered(*letter, notices) : note_failed(*letter, receipt);
      // Later letters wait, so that no recovery overtakes its problem; but one bad letter must not block them for ever.
      if (!receipt.failure.empty() && !receipt.refused) break;
    }
    return failure_;
  }

 private:
  /// Takes the oldest letter after `after`, unless another run has taken it or the server has asked for a pause.
  std::optional<Letter> claim(Timestamp after) {
    return write_to(store_, [&]() -> std::optional<Letter> {
      std::vector<Letter> letters = ledger_.named<Letter>(
          ledger_.run_series(sender_.tags), record_name(sender_.suite, target_.name), {after + k_instant});
      if (letters.empty() || letters[0].not_before > clock_now()) return std::nullopt;
      hold(letters[0], k_lease);
      return std::move(letters[0]);
    });
  }

  [[nodiscard]] Receipt send(const Letter& letter) const {
    const Node payload = render_payload(target_.format, letter.events, letter.incidents);
    if (payload.is_null()) return {};
    const std::string body = redacted(strict_json(payload));
    return post(target_, body, fmt::format("{}-{:x}", to_millis(letter.queued), std::hash<std::string>{}(body)));
  }

  void note_delivered(const Letter& letter, Names& notices) {
    write_to(store_, [&] {
      ledger_.erase(box(), letter);
      // Sent after this one, a problem would seem to be back.
      for (const Letter& overtaken : refused_) ledger_.erase(box(), overtaken);
    });
    for (const Letter& overtaken : std::exchange(refused_, {})) {
      notices.push_back(
          fmt::format("{} refused {} ({}) and took later ones, so only tidemark history --events has them",
                      excerpt(target_.name), counted(overtaken.events.size(), "event"), failure_));
    }
  }

  void note_failed(Letter& letter, const Receipt& receipt) {
    write_to(store_, [&] { hold(letter, receipt.retry_after); });
    failure_ = receipt.failure;
    refused_.push_back(letter);
  }

  void hold(Letter& letter, Millis pause) {
    letter.not_before = clock_now() + pause;
    ledger_.put(box(), letter);
  }

  SeriesId box() { return ledger_.add_run_series(sender_.tags); }

  Store& store_;
  Ledger ledger_;
  const Sender& sender_;
  const Target& target_;
  std::string failure_;
  std::vector<Letter> refused_;
};

}  // namespace

void enqueue(Ledger& ledger, const Sender& sender, const Target& target, const Node::List& events,
             const Node::List& incidents) {
  if (events.empty()) return;
  const SeriesId box = ledger.add_run_series(sender.tags);
  const std::optional<Letter> newest = ledger.latest<Letter>(box, record_name(sender.suite, target.name));
  Timestamp time = newest ? std::max(clock_now(), newest->queued + k_instant) : clock_now();
  for (const Node::List& bundle : bundles_for(target, events, incidents)) {
    ledger.put(box, Letter{sender.suite, target.name, time, bundle, named_by(bundle, incidents)});
    time += k_instant;
  }
}

void amend_untried(Ledger& ledger, const Sender& sender, const Node::List& incidents) {
  const std::optional<SeriesId> box = ledger.run_series(sender.tags);
  for (Letter& letter : ledger.all<Letter>(box)) {
    if (letter.suite != sender.suite || letter.not_before != Timestamp{}) continue;
    for (Node& told : letter.incidents) {
      const auto newer = std::ranges::find_if(incidents, [&](const Node& incident) {
        return incident["id"] == told["id"] && incident["state"] == told["state"];
      });
      if (newer == incidents.end()) continue;
      for (const auto& [key, value] : newer->map()) told.entry(key) = value;
    }
    ledger.put(box.value(), letter);
  }
}

Names deliver(Store& store, const Sender& sender, std::span<const Target> targets) {
  Names notices;
  std::map<std::string, std::string> failures;
  for (const Target& target : targets) failures[target.name] = Courier{store, sender, target}.deliver(notices);

  const Transaction reading{store, Access::read};
  const Ledger ledger{store};
  std::map<std::string, std::size_t> waiting;
  for (const Letter& letter : ledger.all<Letter>(ledger.run_series(sender.tags))) {
    if (letter.suite == sender.suite) waiting[letter.target] += letter.events.size();
  }
  for (const auto& [name, count] : waiting) {
    const auto failure = failures.find(name);
    const std::string cause = failure == failures.end() ? "the suite has no webhook of that name"
                              : failure->second.empty() ? "the server asked for a pause, or another run is sending"
                                                        : failure->second;
    notices.push_back(fmt::format("could not notify {} ({}); the outbox keeps {} for the next run", excerpt(name),
                                  cause, counted(count, "event")));
  }
  return notices;
}

}  // namespace tidemark
