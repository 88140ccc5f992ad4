#include "notify/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/json.hpp"
#include "notify/payload.hpp"
#include "notify/webhook.hpp"
#include "repository/records.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_events_per_letter = 500;
// Longer than the slowest delivery. It is how long a letter waits after its sender was killed in mid-flight.
constexpr Millis k_lease = std::chrono::minutes{10};

// A letter is a record named for its suite and target, at the time it was queued. Its body is {events, not_before}.
std::vector<Record> letters(Store& store, const Tags& tags, const std::optional<std::string>& name) {
  const auto box = store.series_id({}, tags);
  return box ? store.records(*box, kind::k_outbox, name, {}, k_all) : std::vector<Record>{};
}

void hold_until(Store& store, const Tags& tags, Record& letter, Timestamp time) {
  Node body = parse_json(letter.body);
  body.entry("not_before") = to_millis(time);
  letter.body = stored_json(body);
  store.put_record(store.add_series({}, tags), letter);
}

/// Takes the oldest letter after `after`, unless another run has taken it or the server has asked for a pause.
std::optional<Record> claim(Store& store, const Tags& tags, const std::string& name, Timestamp after) {
  Transaction transaction{store, Access::write};
  for (Record& letter : letters(store, tags, name)) {
    if (letter.time <= after) continue;
    if (from_millis(parse_json(letter.body)["not_before"].number_or(0)) > clock_now()) break;
    hold_until(store, tags, letter, clock_now() + k_lease);
    transaction.commit();
    return letter;
  }
  return std::nullopt;
}

/// Returns why it stopped, if a letter could not be delivered.
std::string deliver_to(Store& store, const Tags& tags, const std::string& name, const Target& target, Names& notices) {
  std::string failure;
  std::vector<Record> refused;
  Timestamp after = Timestamp::min();
  while (auto letter = claim(store, tags, name, after)) {
    after = letter->time;
    const Node payload = render_payload(target.format, parse_json(letter->body)["events"].list());
    const std::string body = strict_json(payload);
    const Delivery delivery =
        payload.is_null()
            ? Delivery{}
            : post(target, body, fmt::format("{}-{:x}", to_millis(letter->time), std::hash<std::string>{}(body)));
    Transaction transaction{store, Access::write};
    if (delivery.failure.empty()) {
      store.erase_record(store.add_series({}, tags), *letter);
      // Sent after this one, a problem would seem to be back.
      for (const Record& overtaken : std::exchange(refused, {})) {
        store.erase_record(store.add_series({}, tags), overtaken);
        notices.push_back(fmt::format(
            "{} refused {} ({}) and took later ones, so only tidemark history --events has them", excerpt(target.name),
            counted(parse_json(overtaken.body)["events"].list().size(), "event"), failure));
      }
    } else {
      hold_until(store, tags, *letter, clock_now() + delivery.retry_after);
      failure = delivery.failure;
      refused.push_back(*letter);
    }
    transaction.commit();
    // Later letters wait, so that no recovery overtakes its problem; but one bad letter must not block them for ever.
    if (!delivery.failure.empty() && !delivery.refused) break;
  }
  return failure;
}

}  // namespace

void enqueue(Store& store, const Sender& sender, std::span<const Target> targets, const Node::List& events) {
  if (events.empty()) return;
  for (const Target& target : targets) {
    const std::string name = check_key(sender.suite, target.name);
    const SeriesId box = store.add_series({}, sender.tags);
    const std::vector<Record> newest = store.records(box, kind::k_outbox, name, {}, 1);
    Timestamp time = newest.empty() ? clock_now() : std::max(clock_now(), newest[0].time + k_instant);
    for (std::span rest{events}; !rest.empty(); time += k_instant) {
      const std::span batch = rest.first(std::min(rest.size(), k_events_per_letter));
      store.put_record(box, {kind::k_outbox, name, time,
                             stored_json(Node::Map{{"events", Node::List{batch.begin(), batch.end()}}})});
      rest = rest.subspan(batch.size());
    }
  }
}

Names deliver(Store& store, const Sender& sender, std::span<const Target> targets) {
  Names notices;
  std::map<std::string, std::string> failures;
  for (const Target& target : targets)
    failures[target.name] = deliver_to(store, sender.tags, check_key(sender.suite, target.name), target, notices);
  const Transaction reading{store, Access::read};
  std::map<std::string, std::size_t> waiting;
  for (const Record& letter : letters(store, sender.tags, {})) {
    const Node key = parse_json(letter.name);
    if (key.list().at(0) == sender.suite)
      waiting[key.list().at(1).text()] += parse_json(letter.body)["events"].list().size();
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
